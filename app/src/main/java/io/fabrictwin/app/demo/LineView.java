package io.fabrictwin.app.demo;

import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For a pipe: a line when an incident opens or closes, when health changes, and otherwise every ten seconds. */
final class LineView extends DemoView {
    private static final Duration EVERY = Duration.ofSeconds(10);

    private final PrintWriter out;
    private Map<String, String> toldById = Map.of();
    private FabricWindow.@Nullable Health health;
    private Duration next = Duration.ZERO;

    LineView(PrintWriter out) {
        this.out = out;
    }

    @Override
    void show(Scene scene) {
        if (health == null) {
            scene.notes().forEach(note -> out.println(Text.printable(note)));
        }
        Map<String, String> told = new HashMap<>();
        for (Incident incident : scene.incidents()) {
            String news = (incident.hasEndNs() ? "closed " : "opened ") + Json.label(incident.getKind()) + " "
                    + incident.getSubject();
            if (!news.equals(toldById.get(incident.getId()))) {
                print(
                        scene,
                        news + ": " + incident.getSummary()
                                + (scene.isStale() ? " (data " + scene.age() + " old)" : ""));
            }
            told.put(incident.getId(), news);
        }
        toldById = told;
        if (scene.health() != health || scene.elapsed().compareTo(next) >= 0) {
            print(
                    scene,
                    Json.label(scene.health()) + ", data " + scene.age() + " old: " + scene.coverage()
                            + "; worst headroom " + scene.headroom() + "; p99 " + scene.latency()
                            + (scene.slowestPort() == null ? "" : "; " + scene.highestPortLatency()));
            health = scene.health();
            next = scene.elapsed().plus(EVERY);
        }
    }

    private void print(Scene scene, String line) {
        out.println(scene.clock() + "  " + Text.printable(line));
        out.flush();
    }
}
