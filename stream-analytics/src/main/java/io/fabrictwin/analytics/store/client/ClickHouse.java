package io.fabrictwin.analytics.store.client;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientConfigProperties;
import com.clickhouse.client.api.DataStreamWriter;
import com.clickhouse.client.api.ServerException;
import com.clickhouse.client.api.data_formats.ClickHouseBinaryFormatReader;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * A pool of connections to one database.
 * Every failure is an {@link UnavailableException} of one line. Thread-safe.
 */
public final class ClickHouse implements AutoCloseable {
    public static final int UNKNOWN_TABLE = 60;
    public static final int UNKNOWN_DATABASE = 81;

    private static final Set<Integer> LOGIN_REFUSED = Set.of(192, 193, 194, 516);

    private final StoreSettings settings;

    private final Client client;

    public ClickHouse(StoreSettings settings) {
        this.settings = settings;
        Client.Builder builder = new Client.Builder()
                .addEndpoint(settings.url().toString())
                .setDefaultDatabase(settings.database())
                .setUsername(settings.username())
                .setConnectTimeout(5_000)
                .setSocketTimeout(300_000)
                .setMaxConnections(64)
                // Below the server's own limit, so that no request is sent on a connection that it is closing.
                .setKeepAliveTimeout(1, ChronoUnit.SECONDS);
        StoreSettings.Tls tls = settings.tls();
        if (tls.isLogin()) {
            builder.useSSLAuthentication(true);
        } else {
            builder.setPassword(settings.password().reveal());
        }
        if (tls.ca() != null) {
            builder.setRootCertificate(tls.ca().toString());
        }
        if (tls.certificate() != null && tls.key() != null) {
            builder.setClientCertificate(tls.certificate().toString())
                    .setClientKey(tls.key().toString());
        }
        try {
            client = builder.build();
        } catch (ClickHouseException e) {
            throw failure(e);
        }
    }

    public StoreSettings settings() {
        return settings;
    }

    /** Runs a statement that returns nothing. Each {@code ?} takes a parameter. */
    public void execute(String sql, Object... parameters) {
        list(row -> "", sql, parameters);
    }

    public <T> List<T> list(Function<Row, T> read, String sql, Object... parameters) {
        QueryResponse response = send(
                Sql.of(sql, parameters), new QuerySettings().setFormat(ClickHouseFormat.RowBinaryWithNamesAndTypes));
        try (InputStream unused = content(response)) {
            List<T> list = new ArrayList<>();
            ClickHouseBinaryFormatReader reader = client.newBinaryFormatReader(response);
            Row row = new Row(reader);
            while (reader.hasNext()) {
                reader.next();
                list.add(read.apply(row));
            }
            return list;
        } catch (IOException | ClickHouseException e) {
            throw failure(e);
        }
    }

    /** The value of a query that returns one whole number. */
    public long number(String sql, Object... parameters) {
        return list(row -> row.getLong(1), sql, parameters).get(0);
    }

    public void createDatabase() {
        try {
            stream(
                            Sql.of("CREATE DATABASE IF NOT EXISTS " + settings.database()),
                            new QuerySettings().setDatabase("system"))
                    .close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns once the server holds the rows. */
    public void insert(String table, List<String> columns, RowBuffer rows) {
        insert(table, columns, List.of(rows), ClickHouseFormat.RowBinary);
    }

    void insert(String table, List<String> columns, List<RowBuffer> parts, ClickHouseFormat format) {
        InsertSettings insert = new InsertSettings()
                .serverSetting("async_insert", "0")
                .serverSetting("insert_deduplicate", "0")
                // Every read is FINAL, so a block need not be rid of its repeats first.
                .serverSetting("optimize_on_insert", "0")
                // The client cannot read an insert's error if it is compressed.
                .setOption(ClientConfigProperties.COMPRESS_SERVER_RESPONSE.getKey(), false);
        DataStreamWriter rows = out -> {
            try (out) {
                for (RowBuffer part : parts) {
                    part.writeTo(out);
                }
            }
        };
        List<String> quoted = columns.stream().map(Sql::name).toList();
        try {
            client.insert(table, quoted, rows, format, insert).get().close();
        } catch (ExecutionException | ClickHouseException e) {
            throw failure(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(e);
        }
    }

    /** The rows of a query that is too large to hold. */
    public RowStream rows(String sql, Object... parameters) {
        return new RowStream(
                stream(Sql.of(sql, parameters), new QuerySettings().setFormat(ClickHouseFormat.RowBinary)));
    }

    InputStream stream(Sql sql, QuerySettings query) {
        // The server may finish, and later hang up, long before all is read. The pool would take that connection for
        // fresh.
        return content(send(sql, query.httpHeader("Connection", "close")));
    }

    private QueryResponse send(Sql sql, QuerySettings query) {
        try {
            return client.query(sql.text(), sql.values(), query).get();
        } catch (ExecutionException | ClickHouseException e) {
            throw failure(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(e);
        }
    }

    private static InputStream content(QueryResponse response) {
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
    }

    /** ClickHouse's code for a failure, or 0 where the server gave none. */
    public static int code(Throwable failure) {
        ServerException refusal = cause(failure, ServerException.class);
        return refusal == null ? 0 : refusal.getCode();
    }

    public UnavailableException failure(Exception e) {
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
    public static String reason(Throwable failure) {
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
        client.close();
    }
}
