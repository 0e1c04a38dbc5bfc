package io.fabrictwin.app.cli;

import io.fabrictwin.app.output.WindowTable;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.operations.upgrade.Gate;
import io.fabrictwin.operations.upgrade.GateAnswer;
import io.fabrictwin.schemas.input.Text;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "gate",
        description = "Is this window's work back, and is the next wave safe to drain?",
        exitCodeListHeading = "%nThe exit status is:%n",
        exitCodeList = {
            "0:go",
            "3:stop: the next wave would slow traffic",
            "4:stop: it would partition the fabric",
            "5:stop: the data cannot call it safe",
            "6:wait: something is not back yet",
            "7:stop: somebody has ended the next wave"
        })
final class GateCommand implements Callable<Integer> {
    private static final int WAIT = 6;
    private static final int CANCELLED = 7;

    @Parameters(paramLabel = "ID", description = "The window whose work is done; or a plan, before its first wave.")
    String id;

    @Option(
            names = "--settle",
            paramLabel = "DURATION",
            description = "For how long each part must have been steady. Default: 1m.")
    Duration settle = Gate.Terms.USUAL_SETTLE;

    @Option(names = "--no-restart", description = "Pass a wave whose devices were never seen to go down.")
    boolean noRestart;

    @Option(names = "--advance", description = "On a go, end this window and begin the next wave's now.")
    boolean advance;

    @Mixin
    AuthorOption author;

    @Mixin
    RunOptions run;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() {
        try (OpenStore open = advance ? run.store.write() : run.store.read()) {
            Gate gate = new Gate(open.store(), run.select(open).scope(), new Gate.Terms(settle, !noRestart));
            GateAnswer answer = advance ? gate.advance(id, author.now()) : gate.check(id, Instant.now());
            output.print(answer, out -> print(answer, out));
            if (answer.outcome() == GateAnswer.Outcome.WAIT) {
                return WAIT;
            }
            return answer.drain() != null
                    ? WhatIfCommand.status(answer.drain().verdict())
                    : answer.outcome() == GateAnswer.Outcome.GO ? 0 : CANCELLED;
        }
    }

    private static void print(GateAnswer answer, PrintWriter out) {
        out.println(answer.outcome() + ": " + Text.printable(answer.reason()));
        if (!answer.parts().isEmpty()) {
            Table table = new Table("PART", "BACK", "SEEN");
            answer.parts().forEach(part -> table.row(part.part(), part.back() ? "yes" : "no", part.detail()));
            out.println();
            table.print(out);
        }
        if (answer.next() != null) {
            out.println();
            out.println("The next wave:");
            WindowTable.print(List.of(answer.next()), out);
        }
    }
}
