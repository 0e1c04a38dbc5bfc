package io.fabrictwin.schemas.telemetry;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.wire.telemetry.StatusBody;
import io.fabrictwin.schemas.wire.telemetry.TelemetryRecord;
import io.fabrictwin.schemas.wire.telemetry.TickBody;

/** Telemetry as bytes: the value of a Kafka record, and an entry of a recording. */
@SuppressWarnings("EnumOrdinal") // The enums say that their ordinals are stored.
public final class TelemetryCodec {
    public static final int VERSION = 1;

    /** A decoded record. */
    public record Scoped(Scope scope, Telemetry telemetry) {}

    private TelemetryCodec() {}

    public static byte[] encode(Scope scope, Telemetry telemetry) {
        return toMessage(scope, telemetry, NumberCoding.NONE).toByteArray();
    }

    public static TelemetryRecord toMessage(Scope scope, Telemetry telemetry, NumberCoding coding) {
        TelemetryRecord.Builder record = TelemetryRecord.newBuilder()
                .setVersion(VERSION)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setCollector(telemetry.collector())
                .setArrivalNs(telemetry.arrivalNs());
        if (telemetry instanceof Frame frame) {
            record.setFrame(FrameCodec.encode(frame, coding));
        } else if (telemetry instanceof Tick tick) {
            record.setTick(TickBody.newBuilder()
                    .setWindowNs(tick.windowNs())
                    .setKind(tick.type().ordinal()));
        } else {
            record.setStatus(encode((TargetStatus) telemetry));
        }
        return record.build();
    }

    /** Throws {@link BadInputException} for bytes that are not a record of a known version. */
    public static Scoped decode(byte[] bytes) {
        try {
            return fromMessage(TelemetryRecord.parseFrom(bytes), NumberCoding.NONE);
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException("damaged telemetry record: " + e.getMessage(), e);
        }
    }

    /** Throws as {@link #decode} does. */
    public static Scoped fromMessage(TelemetryRecord record, NumberCoding coding) {
        try {
            if (record.getVersion() != VERSION) {
                throw new BadInputException("telemetry record of format version " + record.getVersion()
                        + ", but this release reads version " + VERSION + ": upgrade Fabric Twin");
            }
            return new Scoped(new Scope(record.getFabric(), record.getRun()), body(record, coding));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new BadInputException("damaged telemetry record: " + e.getMessage(), e);
        }
    }

    private static Telemetry body(TelemetryRecord record, NumberCoding coding) {
        return switch (record.getBodyCase()) {
            case FRAME -> FrameCodec.decode(record.getCollector(), record.getArrivalNs(), record.getFrame(), coding);
            case TICK ->
                new Tick(
                        record.getCollector(),
                        record.getArrivalNs(),
                        record.getTick().getWindowNs(),
                        Tick.Type.values()[record.getTick().getKind()]);
            case STATUS -> status(record, record.getStatus());
            case BODY_NOT_SET -> throw new IllegalArgumentException("it has no body");
        };
    }

    private static StatusBody encode(TargetStatus status) {
        StatusBody.Builder body = StatusBody.newBuilder()
                .setDevice(status.device())
                .setProtocol(status.protocol())
                .setState(status.state().ordinal())
                .setMappedValues(status.counts().mappedValues())
                .setUnmappedValues(status.counts().unmappedValues())
                .setBadValues(status.counts().badValues())
                .setDroppedFrames(status.counts().droppedFrames())
                .setLastError(status.lastError());
        if (status.lastDataNs() != null) {
            body.setLastDataNs(status.lastDataNs());
        }
        if (status.clockSkewNs() != null) {
            body.setClockSkewNs(status.clockSkewNs());
        }
        return body.build();
    }

    private static TargetStatus status(TelemetryRecord record, StatusBody body) {
        return new TargetStatus(
                record.getCollector(),
                record.getArrivalNs(),
                body.getDevice(),
                body.getProtocol(),
                TargetStatus.State.values()[body.getState()],
                body.hasLastDataNs() ? body.getLastDataNs() : null,
                body.hasClockSkewNs() ? body.getClockSkewNs() : null,
                new TargetStatus.Counts(
                        body.getMappedValues(), body.getUnmappedValues(), body.getBadValues(), body.getDroppedFrames()),
                body.getLastError());
    }
}
