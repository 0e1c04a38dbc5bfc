package io.fabrictwin.collectors.fboss;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.collectors.fboss.AgentSample.Struct;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.catalogue.Aliases;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Turns one box's samples into frames. The box is one device, however many chips it has. Not thread-safe. */
final class FbossMapper {
    private static final int MAX_NAME_CHARS = 253;
    private static final int VOQ_SWITCH = 2;
    private static final int FABRIC_SWITCH = 3;

    /** For want of buffer or of a way, or because cells were lost. Filters and routing drop packets on purpose, and are left out. */
    private static final List<String> DROPS = List.of(
            "globalReachabilityDrops",
            "packetIntegrityDrops",
            "fdrCellDrops",
            "voqResourceExhaustionDrops",
            "globalResourceExhaustionDrops",
            "sramResourceExhaustionDrops",
            "vsqResourceExhaustionDrops");

    private final String device;
    private final Tally tally;
    private final Consumer<Frame> frames;
    private final Fields fields;
    private final LineRows lines;
    private final VoqRows voqs;
    private final FrameBuilder frame;
    private String lastVoq = "";
    private long arrivalNs;
    private long lastStampNs;

    FbossMapper(String device, MappingOptions options, Tally tally, Consumer<Frame> frames) {
        this.device = device;
        this.tally = tally;
        this.frames = frames;
        fields = new Fields(tally);
        lines = new LineRows(fields, options.linkSpeedBps());
        voqs = new VoqRows(fields, options.counterRefresh());
        frame = new FrameBuilder(device);
    }

    /** A bar parts a device from its link. */
    static boolean isName(String text) {
        return !text.isEmpty() && text.length() <= MAX_NAME_CHARS && !text.contains("|");
    }

    /** State has no time of its own, and takes that of the counters beside it. */
    void map(AgentSample sample, long newArrivalNs) {
        arrivalNs = newArrivalNs;
        long timeNs = sample.stampNs() == 0 ? arrivalNs : sample.stampNs();
        writeSettings(sample, timeNs);
        if (timeNs != lastStampNs) {
            writeDrops(sample.all(Struct.CHIP_DROPS).values(), timeNs);
        }
        lastStampNs = timeNs;
        lines.write(sample, timeNs, frame);
        voqs.write(sample, timeNs, this::putVoq);
        send();
    }

    /** Sends what was held back for a next sample. */
    void finish() {
        voqs.finish(this::putVoq);
        send();
    }

    List<String> assumptions() {
        return lines.assumptions();
    }

    private void writeSettings(AgentSample sample, long timeNs) {
        String aliases = isName(sample.hostname()) ? Aliases.join(device, List.of(sample.hostname())) : "";
        if (!aliases.isEmpty()) {
            frame.put(Kind.DEVICE, "", timeNs, Metric.ALIASES, aliases);
        }
        for (JsonNode settings : sample.all(Struct.SETTINGS).values()) {
            for (JsonNode chip : settings.path("switchIdToSwitchInfo")) {
                int type = chip.path("switchType").asInt();
                if (type == VOQ_SWITCH || type == FABRIC_SWITCH) {
                    frame.put(
                            Kind.DEVICE,
                            "",
                            timeNs,
                            Metric.ROLE,
                            (type == VOQ_SWITCH ? Role.LEAF : Role.FABRIC).label());
                }
            }
        }
    }

    private void writeDrops(Collection<JsonNode> chips, long timeNs) {
        if (!chips.isEmpty()) {
            frame.put(
                    Kind.DEVICE,
                    "",
                    timeNs,
                    Metric.DROPPED_PACKETS,
                    chips.stream()
                            .flatMapToLong(chip ->
                                    DROPS.stream().mapToLong(field -> Math.max(0, fields.of(chip, field))))
                            .sum());
        }
    }

    private void putVoq(String voq, long timeNs, Metric metric, long value) {
        if (frame.isFull() && !voq.equals(lastVoq)) {
            send();
        }
        lastVoq = voq;
        frame.put(Kind.VOQ, voq, timeNs, metric, value);
    }

    private void send() {
        if (!frame.isEmpty()) {
            Frame built = frame.build("", arrivalNs);
            tally.mapped(built.valueCount());
            frames.accept(built);
        }
    }
}
