package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.collectors.snmp.ColumnReader.Reading;
import io.fabrictwin.collectors.snmp.ColumnReader.Series;
import io.fabrictwin.collectors.snmp.Interfaces.Interface;
import io.fabrictwin.collectors.snmp.Walker.Column;
import io.fabrictwin.schemas.catalogue.Endpoint;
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
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.OID;

/**
 * Reads one box into frames, poll after poll. A survey reads its names, neighbours and every column of the profile. The
 * polls between surveys read only the columns that gave something. Not thread-safe.
 */
final class Poller {
    private static final long SURVEY_EVERY_NS = Duration.ofMinutes(5).toNanos();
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
    private final Map<Series, NarrowCounter> narrowCounters = new HashMap<>();
    private final Map<String, Long> speedsBps = new HashMap<>();
    private final Set<Interface> gone = new HashSet<>();

    private @Nullable SnmpProfile profile;
    private ColumnReader columns;
    private @Nullable SystemInfo system;
    private Interfaces interfaces = Interfaces.NONE;
    private Map<Interface, Endpoint> neighbours = Map.of();
    private final NarrowCounter uptimeTicks = new NarrowCounter();
    private long surveyDueNs = Long.MIN_VALUE;

    Poller(SnmpSettings settings, Context context) {
        this.settings = settings;
        this.context = context;
        this.walker = new Walker(settings, context.clockNs());
        this.columns = new ColumnReader(List.of(), context.tally());
    }

    String identity() {
        return system == null ? "" : system.description();
    }

    String profileName() {
        return profile == null ? "" : profile.name();
    }

    Map<Interface, Endpoint> neighbours() {
        return neighbours;
    }

    /** Makes the next poll a survey. */
    void distrustNames() {
        surveyDueNs = Long.MIN_VALUE;
    }

    /** Reads a whole sample, or only the states of the interfaces. */
    List<Frame> poll(AgentClient agent, boolean statesOnly) throws IOException {
        for (int attempt = 0; attempt < 2; attempt++) {
            boolean survey = context.clockNs().getAsLong() >= surveyDueNs;
            if (survey) {
                survey(agent);
            }
            List<OID> oids = (survey ? columns.rules() : columns.rulesInUse())
                    .stream()
                            .filter(rule ->
                                    survey || !statesOnly || rule.metric().type() == Metric.Type.FLAG)
                            .map(ColumnRule::oid)
                            .toList();
            Map<OID, Column> walked = walker.walk(agent, oids);
            // Read last, this shows whether the names held for the whole walk.
            if (!changed(SystemInfo.read(agent))) {
                walked.values().stream()
                        .map(Column::problem)
                        .filter(Objects::nonNull)
                        .forEach(context.problems());
                return frames(columns.read(walked, interfaces));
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

    private void survey(AgentClient agent) throws IOException {
        SystemInfo now = SystemInfo.read(agent);
        SnmpProfile picked =
                settings.profile() != null ? settings.profile() : SnmpProfile.pick(now.objectId(), now.description());
        if (changed(now) || !picked.equals(profile)) {
            columns = new ColumnReader(picked.columns(), context.tally());
            profile = picked;
        }
        Interfaces found = Interfaces.read(agent, walker, settings, picked, context.problems());
        if (found.byIndex().isEmpty()) {
            context.problems().accept("the agent lists no interface of the profile's types; check its view of IF-MIB");
        } else if (found.whole()) {
            noteGone(found);
        }
        interfaces = found;
        neighbours = found.hasLinks() || context.interval() == null
                ? Neighbours.read(agent, walker, found, context.problems())
                : Map.of();
        // A box that has just started is still adding interfaces and neighbours.
        Long ticks = now.agentTicks();
        long ageNs = found.byIndex().isEmpty()
                ? 0
                : ticks == null ? SURVEY_EVERY_NS : Math.min(ticks, 1L << 32) * 10_000_000;
        surveyDueNs = context.clockNs().getAsLong() + Math.min(SURVEY_EVERY_NS, ageNs);
    }

    private void noteGone(Interfaces found) {
        Set<String> names = new HashSet<>();
        found.byIndex().values().forEach(present -> names.add(present.name()));
        for (Interface old : interfaces.byIndex().values()) {
            if (!names.contains(old.name())) {
                gone.add(old);
                columns.forget(old);
            }
        }
        speedsBps.keySet().retainAll(names);
        narrowCounters.keySet().removeIf(series -> series.kind() != Kind.DEVICE && !names.contains(series.name()));
    }

    private List<Frame> frames(List<Reading> readings) {
        long nowNs = context.clockNs().getAsLong();
        List<Frame> frames = new ArrayList<>();
        FrameBuilder frame = new FrameBuilder(context.device());
        gone.forEach(old -> frame.gone(old.kind(), old.name()));
        gone.clear();
        for (Reading reading : readings) {
            if (reading.series().metric() == Metric.SPEED_BPS) {
                speedsBps.put(reading.series().name(), reading.value());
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
        neighbours.forEach((local, peer) -> {
            if (local.kind() == Kind.LINK) {
                frame.put(Kind.LINK, local.name(), nowNs, Metric.PEER, peer.toString());
            }
        });
    }
}
