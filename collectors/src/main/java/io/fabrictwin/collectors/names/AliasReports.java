package io.fabrictwin.collectors.names;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Adds a box's aliases to its devices' frames: when they change, and now and then for a twin that has started since. */
public final class AliasReports {
    private static final long REPEAT_NS = Duration.ofSeconds(10).toNanos();

    private record Report(String aliases, long version, long sentNs) {}

    private final Directory directory;
    private final Directory.Box box;
    private final Map<String, Report> last = new HashMap<>();

    public AliasReports(Directory directory, Directory.Box box) {
        this.directory = directory;
        this.box = box;
    }

    public void addIfDue(String device, FrameBuilder frame, long timeNs, long arrivalNs) {
        Report before = last.get(device);
        long version = directory.version();
        String aliases = before != null && before.version() == version ? before.aliases() : box.aliasesOf(device);
        boolean due = before == null
                || !aliases.equals(before.aliases())
                || Math.abs(arrivalNs - before.sentNs()) >= REPEAT_NS;
        if (due && !aliases.isEmpty()) {
            frame.put(Kind.DEVICE, "", timeNs, Metric.ALIASES, aliases);
        }
        last.put(device, new Report(aliases, version, before == null || due ? arrivalNs : before.sentNs()));
    }
}
