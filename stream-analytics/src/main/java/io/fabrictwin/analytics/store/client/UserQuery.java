package io.fabrictwin.analytics.store.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.util.Set;

/** Runs a user's own SQL. The server is told to refuse any change, whatever the user's rights. */
public final class UserQuery {
    /** Codes for a server that is in trouble: out of time, memory or disk, or too busy. Any other is the query's fault. */
    private static final Set<Integer> SERVER_TROUBLE = Set.of(0, 159, 202, 241, 243);

    /** How rows are written, where the query has no FORMAT clause. */
    public enum Layout {
        TAB_SEPARATED(ClickHouseFormat.TabSeparated),
        TABLE(ClickHouseFormat.PrettyCompactNoEscapes),
        JSON(ClickHouseFormat.JSON);

        private final ClickHouseFormat format;

        Layout(ClickHouseFormat format) {
            this.format = format;
        }
    }

    private UserQuery() {}

    public static void run(ClickHouse server, String sql, Layout layout, Writer out) {
        QuerySettings settings = new QuerySettings().setFormat(layout.format);
        if (server.number("SELECT getSetting('readonly')") == 0) {
            settings.serverSetting("readonly", "1");
        }
        try (Reader answer = new InputStreamReader(server.stream(Sql.of(sql), settings), UTF_8.newDecoder())) {
            answer.transferTo(out);
        } catch (CharacterCodingException e) {
            throw new BadInputException(
                    "the answer is not text: choose a text format, and wrap binary values in hex()", e);
        } catch (IOException | ClickHouseException e) {
            throw new UnavailableException(
                    "the answer is incomplete: the query failed part-way (" + ClickHouse.reason(e) + ")", e);
        } catch (UnavailableException e) {
            if (SERVER_TROUBLE.contains(ClickHouse.code(e))) {
                throw e;
            }
            throw new BadInputException("ClickHouse refused the query: " + ClickHouse.reason(e), e);
        }
    }
}
