package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.client.UserQuery;
import io.fabrictwin.app.output.Terminal;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.concurrent.Callable;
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

        UserQuery.Layout layout = output.json
                ? UserQuery.Layout.JSON
                : Terminal.isStandardOutput() ? UserQuery.Layout.TABLE : UserQuery.Layout.TAB_SEPARATED;
        try (OpenStore open = store.read()) {
            open.store().query(sql, layout, new Answer(output.out()));
        } catch (ReaderLeft e) {
            return 0;
        }
        return 0;
    }

    /** Whatever reads standard output has had enough, as {@code head} has after its lines. */
    private static final class ReaderLeft extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Passes the answer on. A device's text may not steer a terminal, which may also be at the end of a pipe. */
    private static final class Answer extends Writer {
        private final PrintWriter out;

        Answer(PrintWriter out) {
            this.out = out;
        }

        @Override
        public void write(char[] chars, int offset, int length) {
            out.print(Text.printableLines(new String(chars, offset, length)));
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
