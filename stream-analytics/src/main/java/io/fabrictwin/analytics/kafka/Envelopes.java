package io.fabrictwin.analytics.kafka;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.pipeline.CableBody;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.fabrictwin.schemas.wire.pipeline.SettingsBody;
import java.nio.charset.StandardCharsets;
import java.util.TreeMap;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** The records that the pipeline sends to itself, and the headers that tell them from telemetry. */
public final class Envelopes {
    public static final int VERSION = 1;

    private static final String ENVELOPE_HEADER = "envelope";
    private static final String ATTEMPT_HEADER = "attempt";

    private Envelopes() {}

    public static Envelope.Builder of(RunKey run) {
        return Envelope.newBuilder()
                .setVersion(VERSION)
                .setFabric(run.scope().fabric())
                .setRun(run.scope().run())
                .setAttempt(run.attempt());
    }

    public static RunKey runOf(Envelope envelope) {
        return new RunKey(new Scope(envelope.getFabric(), envelope.getRun()), envelope.getAttempt());
    }

    /** Throws {@link BadInputException} for bytes that are not an envelope of a known version. */
    public static Envelope parse(byte @Nullable [] bytes) {
        try {
            Envelope envelope = Envelope.parseFrom(bytes == null ? new byte[0] : bytes);
            if (envelope.getVersion() != VERSION) {
                throw new BadInputException("record of format version " + envelope.getVersion()
                        + ", but this release reads version " + VERSION);
            }
            return envelope;
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException("damaged record: " + e.getMessage(), e);
        }
    }

    /** The headers of an envelope on the telemetry topic. */
    public static Headers envelopeHeaders() {
        return new RecordHeaders().add(ENVELOPE_HEADER, new byte[0]);
    }

    public static boolean isEnvelope(Headers headers) {
        return headers.lastHeader(ENVELOPE_HEADER) != null;
    }

    public static Headers telemetryHeaders(RunKey run) {
        Headers headers = new RecordHeaders();
        return run.isLive()
                ? headers
                : headers.add(ATTEMPT_HEADER, run.attempt().getBytes(StandardCharsets.UTF_8));
    }

    public static String attempt(Headers headers) {
        Header header = headers.lastHeader(ATTEMPT_HEADER);
        return header == null || header.value() == null ? "" : new String(header.value(), StandardCharsets.UTF_8);
    }

    public static SettingsBody encode(FabricSettings settings) {
        SettingsBody.Builder body =
                SettingsBody.newBuilder().setTransport(settings.transport().name());
        if (settings.baseLatencyNs() != null) {
            body.setBaseLatencyNs(settings.baseLatencyNs());
        }
        if (settings.pauseThresholdBytes() != null) {
            body.setPauseThresholdBytes(settings.pauseThresholdBytes());
        }
        settings.plan().forEach(cable -> body.addPlan(encode(cable)));
        new TreeMap<>(settings.changed()).forEach((setting, figure) -> body.putChanged(setting.key(), figure));
        return body.build();
    }

    public static FabricSettings decode(SettingsBody body) {
        return new FabricSettings(
                transport(body.getTransport()),
                body.hasBaseLatencyNs() ? body.getBaseLatencyNs() : null,
                body.hasPauseThresholdBytes() ? body.getPauseThresholdBytes() : null,
                body.getPlanList().stream().map(Envelopes::decode).toList(),
                Setting.fromKeys(body.getChangedMap()));
    }

    private static CableBody encode(PlannedCable cable) {
        return CableBody.newBuilder()
                .setADevice(cable.a().endpoint().device())
                .setAName(cable.a().endpoint().name())
                .setAFaceplate(cable.a().faceplate())
                .setARack(cable.a().rack())
                .setBDevice(cable.b().endpoint().device())
                .setBName(cable.b().endpoint().name())
                .setBFaceplate(cable.b().faceplate())
                .setBRack(cable.b().rack())
                .setSpeedBps(cable.speedBps())
                .setLabel(cable.label())
                .setOfInventory(cable.listing() != PlannedCable.Listing.PLAN)
                .setIsOptional(cable.listing() == PlannedCable.Listing.OPTIONAL)
                .build();
    }

    private static PlannedCable decode(CableBody cable) {
        return new PlannedCable(
                new PlannedCable.End(
                        new Endpoint(cable.getADevice(), cable.getAName()), cable.getAFaceplate(), cable.getARack()),
                new PlannedCable.End(
                        new Endpoint(cable.getBDevice(), cable.getBName()), cable.getBFaceplate(), cable.getBRack()),
                cable.getSpeedBps(),
                cable.getLabel(),
                cable.getIsOptional()
                        ? PlannedCable.Listing.OPTIONAL
                        : cable.getOfInventory() ? PlannedCable.Listing.INVENTORY : PlannedCable.Listing.PLAN);
    }

    private static Transport transport(String name) {
        try {
            return Transport.valueOf(name);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(Text.quote(name) + " is no transport that this release knows", e);
        }
    }
}
