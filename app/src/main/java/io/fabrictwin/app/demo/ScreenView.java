package io.fabrictwin.app.demo;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** For a terminal: one screen of 80 by 24, redrawn. What was on the terminal before comes back at the end. */
final class ScreenView extends DemoView {
    private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";
    private static final String LEAVE = "\033[?7h\033[?25h\033[?1049l";
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final int HISTORY_WINDOWS = 60;
    private static final int INCIDENT_ROWS = 8;

    private final PrintWriter out;
    private final boolean coloured = System.getenv("NO_COLOR") == null;
    private final Deque<Double> history = new ArrayDeque<>();
    private long lastWindowNs;
    private boolean entered;

    ScreenView(PrintWriter out) {
        this.out = out;
    }

    @Override
    void show(Scene scene) {
        remember(scene);
        FabricWindow fabric = scene.fabric().value();
        List<String> lines = new ArrayList<>();
        lines.add(styled("1", "Fabric Twin demo") + "  " + scene.preset() + ", emulated  " + scene.clock()
                + "  Ctrl-C stops");
        lines.add("");
        lines.add("Fabric     " + styled(colourOf(scene.health()), Json.label(scene.health())) + "  "
                + (scene.isStale() ? "the data is " + scene.age() + " old" : Text.printable(fabric.getReason())));
        lines.add("           " + scene.coverage());
        lines.add("Headroom   " + Text.printable(scene.headroom()));
        lines.add("p99        " + scene.latency());
        lines.add("           " + sparkline());
        lines.add("           " + Text.printable(scene.highestPortLatency()));
        lines.add("Telemetry  "
                + Format.count(
                        Math.round(fabric.getValues() * 1e9 / scene.fabric().windowNs()), "value")
                + " a second; this window closed " + scene.age() + " ago");
        lines.add("");
        lines.addAll(incidents(scene.incidents()));
        lines.add("");
        scene.notes().forEach(note -> lines.add(Text.printable(note)));
        out.print((entered ? "" : ENTER) + "\033[H" + String.join("\033[K\n", lines) + "\033[J");
        out.flush();
        entered = true;
    }

    @Override
    public void close() {
        if (entered) {
            out.print(LEAVE);
            out.flush();
        }
    }

    private void remember(Scene scene) {
        if (scene.fabric().endNs() != lastWindowNs) {
            lastWindowNs = scene.fabric().endNs();
            Estimate p99 = scene.p99Ns();
            history.addLast(p99.hasValue() ? p99.getValue() : Double.NaN);
            if (history.size() > HISTORY_WINDOWS) {
                history.removeFirst();
            }
        }
    }

    /** From zero to the highest value shown. A window with no estimate is blank. */
    private String sparkline() {
        double top =
                history.stream().filter(Double::isFinite).max(Double::compare).orElse(1.0);
        StringBuilder line = new StringBuilder();
        history.forEach(ns ->
                line.append(ns.isNaN() ? ' ' : BARS.charAt((int) Math.round(ns / top * (BARS.length() - 1)))));
        return line.toString();
    }

    private static List<String> incidents(List<Incident> incidents) {
        if (incidents.isEmpty()) {
            return List.of("No incidents. The script fails a link, and then reboots an element.");
        }
        Table table = new Table("UTC", "LASTED", "KIND", "SUMMARY");
        incidents.stream()
                .sorted(Comparator.comparing(Incident::hasEndNs)
                        .thenComparing(Incident::getStartNs, Comparator.reverseOrder()))
                .limit(INCIDENT_ROWS)
                .forEach(incident -> table.row(
                        Format.time(incident.getStartNs()).substring(11, 19),
                        incident.hasEndNs()
                                ? Format.duration((double) (incident.getEndNs() - incident.getStartNs()))
                                : "open",
                        Json.label(incident.getKind()),
                        incident.getSummary()));
        StringWriter text = new StringWriter();
        table.print(new PrintWriter(text));
        return text.toString().lines().toList();
    }

    private static String colourOf(FabricWindow.Health health) {
        return switch (health) {
            case HEALTHY -> "1;32";
            case DEGRADED, SUSPECT -> "1;33";
            case IMPAIRED -> "1;31";
            default -> "1";
        };
    }

    private String styled(String style, String text) {
        return coloured ? "\033[" + style + "m" + text + "\033[0m" : text;
    }
}
