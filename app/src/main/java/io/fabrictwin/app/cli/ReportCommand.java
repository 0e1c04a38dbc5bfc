package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.output.PageFile;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.operations.actions.IncidentActions;
import io.fabrictwin.operations.page.Page;
import io.fabrictwin.operations.report.IncidentReport;
import io.fabrictwin.operations.report.PeriodReport;
import io.fabrictwin.operations.report.Report;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        description = "Write one self-contained page: of a range, by default the last day, or of one incident.")
final class ReportCommand implements Runnable {
    @Option(
            names = "--incident",
            paramLabel = "ID",
            description = "Report this incident, with both ends' raw counters.")
    @Nullable
    String incident;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "The page to write. Without it, only its first lines are printed.")
    @Nullable
    Path html;

    @Mixin
    RunOptions run;

    @Mixin
    RangeOptions range;

    @Mixin
    OutputOptions output;

    @Override
    public void run() {
        if (incident != null && range.isGiven()) {
            throw new BadInputException(
                    "an incident has its own times: give --incident without --last, --from and --to");
        }
        Report report = read();
        Page page = report.page();
        if (html != null) {
            PageFile.write(html, page.html());
        }
        output.print(report, out -> {
            out.println(Text.printable(page.headline()));
            out.println(Text.printable(page.subject() + "; " + String.join("; ", page.lines())));
            page.figures().forEach(figure -> out.println("  " + figure.label() + ": " + figure.value()));
            out.println(html == null ? "--html FILE writes the whole report." : "Wrote " + html);
        });
    }

    private Report read() {
        try (OpenStore open = run.store.read()) {
            StoredRun stored = run.select(open);
            if (incident != null) {
                return IncidentReport.read(
                        open.store(), stored.scope(), new IncidentActions(open.store(), stored.scope()).find(incident));
            }
            if (range.last == null && range.from == null) {
                range.last = PeriodReport.USUAL_RANGE;
            }
            return PeriodReport.read(open.store(), stored.scope(), range.of(stored), run.plan(stored), Instant.now());
        }
    }
}
