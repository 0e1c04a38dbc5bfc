package io.fabrictwin.analytics.store;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ServerException;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import com.clickhouse.jdbc.ConnectionImpl;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * A pool of connections to one database: JDBC for statements and small reads, and the client beneath it for bulk data.
 * Every failure is an {@link UnavailableException} of one line. Thread-safe.
 */
final class ClickHouse implements AutoCloseable {
    static final int UNKNOWN_TABLE = 60;
    static final int UNKNOWN_DATABASE = 81;

    private static final Set<Integer> LOGIN_REFUSED = Set.of(192, 193, 194, 516);

    /** Makes a value of the current row. */
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final StoreSettings settings;
    private final ConnectionImpl connection;
    private final Client client;

    ClickHouse(StoreSettings settings) {
        this.settings = settings;
        try {
            connection = new ConnectionImpl(
                    "jdbc:clickhouse:" + settings.url() + "/" + settings.database(), properties(settings));
            client = connection.getClient();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private static Properties properties(StoreSettings settings) {
        Properties properties = new Properties();
        properties.setProperty("user", settings.username());
        properties.setProperty("password", settings.password().reveal());
        properties.setProperty("connection_timeout", "5000");
        properties.setProperty("socket_timeout", "300000");
        properties.setProperty("max_open_connections", "64");
        // Below the server's own limit, so that no request is sent on a connection that it is closing.
        properties.setProperty("http_keep_alive_timeout", "1000");
        StoreSettings.Tls tls = settings.tls();
        if (tls.ca() != null) {
            properties.setProperty("sslrootcert", tls.ca().toString());
        }
        if (tls.certificate() != null && tls.key() != null) {
            properties.setProperty("sslcert", tls.certificate().toString());
            properties.setProperty("ssl_key", tls.key().toString());
        }
        return properties;
    }

    StoreSettings settings() {
        return settings;
    }

    /** Runs a statement that returns nothing. Each {@code ?} takes a parameter. */
    void execute(String sql, Object... parameters) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(Sql.bind(sql, parameters));
        } catch (SQLException | ClickHouseException e) {
            throw failure(e);
        }
    }

    <T> List<T> list(RowReader<T> reader, String sql, Object... parameters) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet rows = statement.executeQuery(Sql.bind(sql, parameters))) {
                List<T> list = new ArrayList<>();
                while (rows.next()) {
                    list.add(reader.read(rows));
                }
                return list;
            }
        } catch (SQLException | ClickHouseException e) {
            throw failure(e);
        }
    }

    /** The value of a query that returns one whole number. */
    long number(String sql, Object... parameters) {
        return list(row -> row.getLong(1), sql, parameters).get(0);
    }

    void createDatabase() {
        try {
            stream("CREATE DATABASE IF NOT EXISTS " + settings.database(), new QuerySettings().setDatabase("system"))
                    .close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns once the server holds the rows. */
    void insert(String table, List<String> columns, RowBuffer rows) {
        insert(table, columns, rows, ClickHouseFormat.RowBinary);
    }

    void insert(String table, List<String> columns, RowBuffer rows, ClickHouseFormat format) {
        InsertSettings insert = new InsertSettings()
                .serverSetting("async_insert", "0")
                .serverSetting("insert_deduplicate", "0")
                // Every read is FINAL, so a block need not be rid of its repeats first.
                .serverSetting("optimize_on_insert", "0")
                .setInputStreamCopyBufferSize(1 << 16);
        List<String> quoted = columns.stream().map(Sql::name).toList();
        try {
            client.insert(table, quoted, rows.read(), format, insert).get().close();
        } catch (ExecutionException | ClickHouseException e) {
            throw failure(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(e);
        }
    }

    /** The rows of a query that is too large to hold. */
    RowStream rows(String sql, Object... parameters) {
        return new RowStream(
                stream(Sql.bind(sql, parameters), new QuerySettings().setFormat(ClickHouseFormat.RowBinary)));
    }

    InputStream stream(String sql, QuerySettings query) {
        try {
            // The server may finish, and later hang up, long before all is read. The pool would take that connection
            // for fresh.
            QueryResponse response =
                    client.query(sql, query.httpHeader("Connection", "close")).get();
            return new FilterInputStream(response.getInputStream()) {
                @Override
                public void close() throws IOException {
                    try {
                        response.close();
                    } catch (Exception e) {
                        throw new IOException(e);
                    }
                }
            };
        } catch (ExecutionException | ClickHouseException e) {
            throw failure(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(e);
        }
    }

    /** ClickHouse's code for a failure, or 0 where the server gave none. */
    static int code(Throwable failure) {
        ServerException refusal = cause(failure, ServerException.class);
        return refusal == null ? 0 : refusal.getCode();
    }

    UnavailableException failure(Exception e) {
        String server = "ClickHouse at " + settings.url();
        ServerException refusal = cause(e, ServerException.class);
        if (refusal != null && LOGIN_REFUSED.contains(refusal.getCode())) {
            return new UnavailableException(
                    server + " refused the user " + Text.quote(settings.username())
                            + ": check clickhouse.username and clickhouse.password",
                    e);
        }
        if (refusal != null) {
            return new UnavailableException(server + " answered: " + reason(refusal), e);
        }
        if (cause(e, SSLException.class) != null) {
            return new UnavailableException(
                    "no TLS session with " + server + " (" + reason(e)
                            + "): check clickhouse.url, and the certificates that clickhouse.tls-ca and tls-cert name",
                    e);
        }
        return new UnavailableException(
                "cannot reach " + server + " (" + reason(e) + "): check that it runs, and clickhouse.url", e);
    }

    /** The innermost message, without the server's version and the query's id. */
    static String reason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = Objects.requireNonNullElse(
                        root.getMessage(), root.getClass().getSimpleName())
                .replaceAll("(?s)^Code: \\d+\\. (DB::\\w+: )?| \\(version \\d.*| \\(queryId=.*", "")
                .replaceAll("\\s+", " ");
        return message.length() > 500 ? message.substring(0, 500) + "..." : message;
    }

    private static <T extends Throwable> @Nullable T cause(Throwable failure, Class<T> type) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (type.isInstance(cause)) {
                return type.cast(cause);
            }
        }
        return null;
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
