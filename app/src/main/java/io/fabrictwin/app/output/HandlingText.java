package io.fabrictwin.app.output;

import io.fabrictwin.operations.handling.Handling;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.input.Text;
import java.io.PrintWriter;
import java.util.List;

/** What people have done about an incident, for a terminal. */
public final class HandlingText {
    private HandlingText() {}

    public static void print(Handling handling, PrintWriter out) {
        if (handling.history().isEmpty()) {
            if (!handling.describe().isEmpty()) {
                out.println(Text.printable("Now: " + handling.describe() + ", with its cause"));
            }
            return;
        }
        Table table = new Table("WHEN", "WHO", "DID");
        for (Handling.Step step : handling.history()) {
            List<String> lines = handling.describe(step).lines().toList();
            table.row(Format.time(step.at()), step.by(), lines.get(0));
            lines.stream().skip(1).forEach(line -> table.row("", "", line));
        }
        out.println();
        table.print(out);
        out.println(
                Text.printable("Now: " + (handling.describe().isEmpty() ? "not acknowledged" : handling.describe())));
    }
}
