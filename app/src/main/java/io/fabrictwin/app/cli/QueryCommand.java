package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.UserQuery;
import io.fabrictwin.app.output.Terminal;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Run read-only SQL on the store, running or stopped. Start with 'SHOW TABLES'.")
final class QueryCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SQL", description = "One ClickHouse query.")
    String sql;

    @Mixin
    StoreOptions store;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() {
        if (sql.isBlank()) {
            throw new BadInputException("the query is empty: try \"SHOW TABLES\"");
        }
        boolean forPeople = Terminal.isStandardOutput();
        UserQuery.Layout layout = output.json
                ? UserQuery.Layout.JSON
                : forPeople ? UserQuery.Layout.TABLE : UserQuery.Layout.TAB_SEPARATED;
        try (OpenStore open = store.read()) {
            open.store().query(sql, layout, new Answer(output.out(), forPeople));
        } catch (ReaderLeft e) {
            return 0;
        }
        return 0;
    }

    /** Whatever reads standard output has had enough, as {@code head} has after its lines. */
    private static final class ReaderLeft extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Passes the answer on. A device's text may not steer a terminal. */
    private static final class Answer extends Writer {
        private static final Pattern BETWEEN_SEPARATORS = Pattern.compile("[^\t\n]+");

        private final PrintWriter out;
        private final boolean escape;

        Answer(PrintWriter out, boolean escape) {
            this.out = out;
            this.escape = escape;
        }

        @Override
        public void write(char[] chars, int offset, int length) {
            String text = new String(chars, offset, length);
            out.print(
                    escape
                            ? BETWEEN_SEPARATORS
                                    .matcher(text)
                                    .replaceAll(part -> Matcher.quoteReplacement(Text.printable(part.group())))
                            : text);
            if (out.checkError()) {
                throw new ReaderLeft();
            }
        }

        @Override
        public void flush() {
            out.flush();
        }

        @Override
        public void close() {
            flush();
        }
    }
}
