package io.fabrictwin.analytics.kafka;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.YamlSection;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.pipeline.CableBody;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.fabrictwin.schemas.wire.pipeline.SettingsBody;
import java.nio.charset.StandardCharsets;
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

    public static Envelope.Builder of(Flow flow) {
        return Envelope.newBuilder()
                .setVersion(VERSION)
                .setFabric(flow.scope().fabric())
                .setRun(flow.scope().run())
                .setAttempt(flow.attempt());
    }

    public static Flow flowOf(Envelope envelope) {
        return new Flow(new Scope(envelope.getFabric(), envelope.getRun()), envelope.getAttempt());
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

    public static Headers telemetryHeaders(Flow flow) {
        Headers headers = new RecordHeaders();
        return flow.isLive()
                ? headers
                : headers.add(ATTEMPT_HEADER, flow.attempt().getBytes(StandardCharsets.UTF_8));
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
        for (Cable cable : settings.plan()) {
            body.addPlan(CableBody.newBuilder()
                    .setADevice(cable.a().device())
                    .setAName(cable.a().name())
                    .setBDevice(cable.b().device())
                    .setBName(cable.b().name())
                    .setSpeedBps(cable.speedBps()));
        }
        return body.build();
    }

    public static FabricSettings decode(SettingsBody body) {
        return new FabricSettings(
                YamlSection.constant(Transport.class, body.getTransport()),
                body.hasBaseLatencyNs() ? body.getBaseLatencyNs() : null,
                body.hasPauseThresholdBytes() ? body.getPauseThresholdBytes() : null,
                body.getPlanList().stream()
                        .map(cable -> new Cable(
                                new Endpoint(cable.getADevice(), cable.getAName()),
                                new Endpoint(cable.getBDevice(), cable.getBName()),
                                cable.getSpeedBps()))
                        .toList());
    }
}
