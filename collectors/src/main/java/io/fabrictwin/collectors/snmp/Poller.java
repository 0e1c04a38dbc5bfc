package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.collectors.snmp.ColumnReader.Reading;
import io.fabrictwin.collectors.snmp.ColumnReader.Series;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.OID;

/**
 * Reads one box into frames, poll after poll. A survey reads its names, neighbours and every column of the profile. The
 * polls between surveys read only the columns that gave something. Not thread-safe.
 */
public final class Poller {
    private static final long SURVEY_EVERY_NS = Duration.ofMinutes(5).toNanos();
    /** LLDP speaks every 30 s unless it is told otherwise. */
    private static final long LLDP_HEARD_NS = Duration.ofSeconds(35).toNanos();

    private static final int TICKS_PER_SECOND = 100;

    /**
     * What a poller reports to.
     *
     * @param interval null for a single reading, which takes 32-bit counters as they are
     */
    record Context(
            String device, @Nullable Duration interval, LongSupplier clockNs, Tally tally, Consumer<String> problems) {}

    private final SnmpSettings settings;
    private final Context context;
    private final Walker walker;
    private final OpticPoller optics;
    private final Map<Series, NarrowCounter> narrowCounters = new HashMap<>();
    private final Map<String, Long> speedsBps = new HashMap<>();
    private final Set<Survey.Port> gone = new HashSet<>();
    private final Set<String> down = new HashSet<>();

    private @Nullable SnmpProfile profile;
    private ColumnReader columns;
    private @Nullable SystemInfo system;
    private Survey survey = Survey.NONE;
    private final NarrowCounter uptimeTicks = new NarrowCounter();
    private long surveyDueNs = Long.MIN_VALUE;
    private long cameUpNs = Long.MIN_VALUE;

    Poller(SnmpSettings settings, Context context) {
        this.settings = settings;
        this.context = context;
        this.walker = new Walker(settings, context.clockNs());
        this.optics = new OpticPoller(walker, context);
        this.columns = new ColumnReader(List.of(), context.tally());
    }

    /** With the default settings, on a clock that the caller moves. */
    public static Poller of(String device, Duration interval, LongSupplier clockNs) {
        return new Poller(SnmpSettings.DEFAULTS, new Context(device, interval, clockNs, new Tally(), problem -> {}));
    }

    String identity() {
        return system == null ? "" : system.description();
    }

    String profileName() {
        return profile == null ? "" : profile.name();
    }

    Survey survey() {
        return survey;
    }

    /** Makes the next poll a survey. */
    void distrustNames() {
        surveyDueNs = Long.MIN_VALUE;
    }

    /** Reads a whole sample, or only the states of the interfaces. */
    public List<Frame> poll(Agent agent, boolean statesOnly) throws IOException {
        for (int attempt = 0; attempt < 2; attempt++) {
            boolean surveys = context.clockNs().getAsLong() >= surveyDueNs;
            if (surveys) {
                takeSurvey(agent);
            }
            List<OID> oids = (surveys ? columns.rules() : columns.rulesInUse())
                    .stream()
                            .filter(rule ->
                                    surveys || !statesOnly || rule.metric().type() == Metric.Type.FLAG)
                            .map(ColumnRule::oid)
                            .toList();
            Walker.Table walked = walker.walk(agent, oids);
            // Read last, this shows whether the names held for the whole walk.
            if (!changed(SystemInfo.read(agent))) {
                walked.problems().forEach(context.problems());
                List<Frame> frames = frames(columns.read(walked.columns(), survey));
                frames.addAll(statesOnly ? List.of() : optics.poll(agent, survey));
                return frames;
            }
            distrustNames();
        }
        context.problems().accept("the interface table keeps changing while it is read; this sample was dropped");
        return List.of();
    }

    private boolean changed(SystemInfo now) {
        SystemInfo before = system;
        system = now;
        if (before != null && now.restartedSince(before)) {
            narrowCounters.clear();
        }
        return before != null && now.mayBeRenumberedSince(before);
    }

    private void takeSurvey(Agent agent) throws IOException {
        SystemInfo now = SystemInfo.read(agent);
        SnmpProfile picked =
                settings.profile() != null ? settings.profile() : SnmpProfile.pick(now.objectId(), now.description());
        if (changed(now) || !picked.equals(profile)) {
            columns = new ColumnReader(picked.columns(), context.tally());
            profile = picked;
        }
        Interfaces interfaces = Interfaces.read(agent, walker, settings, picked, context.problems());
        Survey found = Survey.of(
                now.name(),
                interfaces,
                Lldp.read(agent, walker, interfaces, context.problems()),
                settings,
                picked,
                survey);
        if (found.ports().isEmpty()) {
            context.problems().accept("the agent lists no interface of the profile's types; check its view of IF-MIB");
        } else {
            noteGone(found);
        }
        survey = found;
        optics.distrustNames();
        // A box that has just started is still adding interfaces and neighbours.
        Long ticks = now.agentTicks();
        long ageNs =
                found.ports().isEmpty() ? 0 : ticks == null ? SURVEY_EVERY_NS : Math.min(ticks, 1L << 32) * 10_000_000;
        long nowNs = context.clockNs().getAsLong();
        surveyDueNs = nowNs + Math.min(cameUpNs > nowNs - LLDP_HEARD_NS ? LLDP_HEARD_NS : SURVEY_EVERY_NS, ageNs);
    }

    /** An interface that turns out to be a link is gone as a host port, and the other way round. */
    private void noteGone(Survey found) {
        Map<String, Kind> kinds = new HashMap<>();
        found.ports().values().forEach(present -> kinds.put(present.name(), present.kind()));
        for (Survey.Port old : survey.ports().values()) {
            Kind kind = kinds.get(old.name());
            if (kind == null ? found.whole() : kind != old.kind()) {
                gone.add(old);
                columns.forget(old);
            }
        }
        if (found.whole()) {
            speedsBps.keySet().retainAll(kinds.keySet());
            down.retainAll(kinds.keySet());
            narrowCounters
                    .keySet()
                    .removeIf(series -> series.kind() != Kind.DEVICE && !kinds.containsKey(series.name()));
        }
    }

    /** An interface that comes up may lead somewhere new, so its neighbour is read once LLDP has heard it. */
    private void noteState(Reading up, long nowNs) {
        if (up.value() == 0) {
            down.add(up.series().name());
        } else if (down.remove(up.series().name())) {
            cameUpNs = nowNs;
            surveyDueNs = Math.min(surveyDueNs, nowNs + LLDP_HEARD_NS);
        }
    }

    private List<Frame> frames(List<Reading> readings) {
        long nowNs = context.clockNs().getAsLong();
        List<Frame> frames = new ArrayList<>();
        FrameBuilder frame = new FrameBuilder(context.device());
        gone.forEach(old -> frame.gone(old.kind(), old.name()));
        gone.clear();
        survey.putFacts(frame, nowNs);
        for (Reading reading : readings) {
            if (reading.series().metric() == Metric.SPEED_BPS) {
                speedsBps.put(reading.series().name(), reading.value());
            } else if (reading.series().metric() == Metric.UP) {
                noteState(reading, nowNs);
            }
        }
        List<String> tooFast = new ArrayList<>();
        for (Reading reading : readings) {
            Series series = reading.series();
            Long value = reading.narrow() ? widen(reading, tooFast) : Long.valueOf(reading.value());
            if (value != null) {
                frame.put(series.kind(), series.name(), reading.timeNs(), series.metric(), value);
            }
            if (frame.isFull()) {
                frames.add(frame.build("", nowNs));
            }
        }
        putFacts(frame, nowNs);
        frames.add(frame.build("", nowNs));
        frames.forEach(built -> context.tally().mapped(built.valueCount()));
        if (!tooFast.isEmpty()) {
            context.problems()
                    .accept(
                            tooFast.size() + " byte counters, such as those of " + Text.quote(tooFast.get(0))
                                    + ", have 32 bits and can wrap unseen between polls, so they give no rates; enable ifXTable");
        }
        return frames;
    }

    private @Nullable Long widen(Reading reading, List<String> tooFast) {
        Series series = reading.series();
        Duration interval = context.interval();
        double maxPerSecond = Double.NaN;
        if (series.metric() == Metric.IN_BYTES || series.metric() == Metric.OUT_BYTES) {
            Long speedBps = speedsBps.get(series.name());
            maxPerSecond = speedBps == null ? Double.POSITIVE_INFINITY : speedBps / 8.0;
            if (NarrowCounter.canLap(maxPerSecond, interval == null ? 1_000_000_000L : interval.toNanos())) {
                tooFast.add(series.name());
                return interval == null ? reading.value() : null;
            }
        }
        return narrowCounters
                .computeIfAbsent(series, unused -> new NarrowCounter())
                .advance(reading.value(), reading.timeNs(), maxPerSecond);
    }

    private void putFacts(FrameBuilder frame, long nowNs) {
        Long ticks = system == null ? null : system.uptimeTicks();
        if (ticks != null) {
            // Ticks wrap after 497 days, which is no reboot.
            long total = uptimeTicks.advance(ticks, nowNs, TICKS_PER_SECOND);
            frame.put(Kind.DEVICE, "", nowNs, Metric.UPTIME_S, total / TICKS_PER_SECOND);
        }
        Role role = settings.role();
        if (role != null) {
            frame.put(Kind.DEVICE, "", nowNs, Metric.ROLE, role.label());
        }
    }
}
