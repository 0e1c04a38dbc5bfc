package io.fabrictwin.app.output;

import io.fabrictwin.analytics.store.actions.StoredWindow;
import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import java.io.PrintWriter;
import java.util.List;

/** Maintenance windows for people, one a line. */
public final class WindowTable {
    private WindowTable() {}

    public static void print(List<ListedWindow> windows, PrintWriter out) {
        Table table = new Table("WINDOW", "STATE", "FROM", "UNTIL", "BY", "PARTS", "REASON");
        for (ListedWindow listed : windows) {
            StoredWindow window = listed.window();
            table.row(
                    window.id(),
                    Json.label(listed.state()),
                    Format.time(window.from()),
                    Format.time(listed.state() == ListedWindow.State.OVER ? window.end() : window.until()),
                    window.added().by(),
                    String.join(" ", window.parts()),
                    window.reason());
        }
        table.print(out);
    }
}
