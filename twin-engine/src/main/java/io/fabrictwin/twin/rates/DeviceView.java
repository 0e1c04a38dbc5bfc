package io.fabrictwin.twin.rates;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.time.WindowAssembler;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** One device as of the last window in which it reported. The same object is reused for the next window. */
public final class DeviceView {
    /** Two protocols may differ by this much on a device's uptime. */
    private static final long UPTIME_SLACK_S = 30;

    private final String device;
    private final EntityTable ports = new EntityTable(Kind.PORT);
    private final EntityTable links = new EntityTable(Kind.LINK);
    private final EntityTable voqs = new EntityTable(Kind.VOQ);
    private final EntityTable own = new EntityTable(Kind.DEVICE);
    private final EntityTable bins = new EntityTable(Kind.BIN);
    private final List<EntityTable> tables = List.of(ports, links, voqs, bins, own);
    private final RecentFrames recent = new RecentFrames();
    private final Cadence cadence = new Cadence();
    private @Nullable Role role;
    private long arrivalNs;

    private long uptimeS = -1;
    private long uptimeArrivalNs;

    private Window window = new Window(0, 0);
    private String collector = "";
    private long firstArrivalNs;
    private long periodNs;
    private boolean rebooted;
    private long values;
    private int lateFrames;

    public DeviceView(String device) {
        this.device = device;
    }

    public String device() {
        return device;
    }

    /** Null where the device has not said. */
    public @Nullable Role role() {
        return role;
    }

    public String collector() {
        return collector;
    }

    public Window window() {
        return window;
    }

    /** The device's own counters, in one row. */
    public EntityTable own() {
        return own;
    }

    public EntityTable ports() {
        return ports;
    }

    public EntityTable links() {
        return links;
    }

    public EntityTable voqs() {
        return voqs;
    }

    /** The bins of the latency histograms that the device keeps. */
    public EntityTable bins() {
        return bins;
    }

    /** For those of its ports that give none; NaN where the device has not said. */
    public double pauseThresholdBytes() {
        return own.size() == 0 ? Double.NaN : own.level(0, Metric.PAUSE_THRESHOLD_BYTES);
    }

    /** When this window's last frame arrived. */
    public long arrivalNs() {
        return arrivalNs;
    }

    /** When this window's first frame arrived. */
    public long firstArrivalNs() {
        return firstArrivalNs;
    }

    /** How often the device reports, and never less than a window. */
    public long periodNs() {
        return periodNs;
    }

    /** Whether the device has reported often enough for {@link #periodNs} to be its own. */
    public boolean knowsPeriod() {
        return cadence.periodNs() > 0;
    }

    /** Whether its uptime began anew in this window. */
    public boolean rebooted() {
        return rebooted;
    }

    /** The readings taken in during this window. */
    public long values() {
        return values;
    }

    public int lateFrames() {
        return lateFrames;
    }

    /** Gives each limit that this window passed, with the number of rows that were left out for it. */
    public void overflows(ObjIntConsumer<String> each) {
        tables.forEach(table -> table.overflow(each));
    }

    /** Takes a window's frames, in any order. Returns false, and changes nothing, where all are duplicates. */
    public boolean advance(Window next, List<Frame> frames) {
        List<Frame> admitted = recent.admit(frames);
        if (admitted.isEmpty()) {
            return false;
        }
        window = next;
        rebooted = false;
        values = 0;
        lateFrames = 0;
        collector = admitted.get(0).collector();
        firstArrivalNs = admitted.get(0).arrivalNs();
        long lastNs = admitted.get(admitted.size() - 1).arrivalNs();
        if (arrivalNs != 0 && lastNs - arrivalNs > window.lengthNs() / 2) {
            // A device may send several times a window, each path on a timer of its own. Only its silences count.
            cadence.add(Math.max(firstArrivalNs - arrivalNs, window.lengthNs() / 2));
        }
        periodNs = Math.max(window.lengthNs(), cadence.periodNs());
        tables.forEach(table -> table.open(arrivalNs));
        admitted.forEach(this::add);
        arrivalNs = Math.max(arrivalNs, lastNs);
        tables.forEach(table -> table.close(arrivalNs, periodNs));
        return true;
    }

    private void add(Frame frame) {
        values += frame.valueCount();
        lateFrames += WindowAssembler.isLate(frame, window) ? 1 : 0;
        Readings own = frame.readings(Kind.DEVICE);
        for (int row = 0; row < own.rows(); row++) {
            Role said = own.has(row, Metric.ROLE) ? Role.byLabel(own.text(row, Metric.ROLE)) : null;
            role = said == null ? role : said;
            if (own.has(row, Metric.UPTIME_S) && frame.arrivalNs() >= uptimeArrivalNs) {
                uptime(own.number(row, Metric.UPTIME_S), frame.arrivalNs());
            }
        }
        Sampling at = new Sampling(frame.arrivalNs(), periodNs);
        ports.add(frame.readings(Kind.PORT), at);
        links.add(frame.readings(Kind.LINK), at);
        voqs.add(frame.readings(Kind.VOQ), at);
        bins.add(frame.readings(Kind.BIN), at);
        this.own.add(own, at);
    }

    /** Only a start since the last reading is a reboot: an agent's own, shorter uptime is not. */
    private void uptime(long seconds, long atNs) {
        long sinceS = (atNs - uptimeArrivalNs) / 1_000_000_000L;
        if (uptimeS >= 0 && seconds <= sinceS + 1 && seconds < uptimeS + Math.max(0, sinceS - UPTIME_SLACK_S)) {
            rebooted = true;
            tables.forEach(EntityTable::restartCounters);
        }
        uptimeS = seconds;
        uptimeArrivalNs = atNs;
    }
}
