package io.fabrictwin.formats.recording;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.telemetry.RecordingHeader;
import java.util.Arrays;
import java.util.List;

/**
 * What a recording says of itself.
 *
 * @param origin where it came from, in a few words for people
 * @param settings the transport and hardware figures; a cabling plan is not kept
 */
public record RecordingInfo(Scope scope, String origin, FabricSettings settings) {

    RecordingHeader toMessage() {
        RecordingHeader.Builder header = RecordingHeader.newBuilder()
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setOrigin(origin)
                .setTransport(settings.transport().name())
                .addAllKinds(Arrays.stream(Kind.values()).map(Kind::label).toList())
                .addAllMetrics(Metric.ALL.stream().map(Metric::label).toList());
        if (settings.baseLatencyNs() != null) {
            header.setBaseLatencyNs(settings.baseLatencyNs());
        }
        if (settings.pauseThresholdBytes() != null) {
            header.setPauseThresholdBytes(settings.pauseThresholdBytes());
        }
        return header.build();
    }

    static RecordingInfo of(RecordingHeader header) {
        return new RecordingInfo(
                new Scope(header.getFabric(), header.getRun()),
                header.getOrigin(),
                new FabricSettings(
                        YamlSection.constant(Transport.class, header.getTransport()),
                        header.hasBaseLatencyNs() ? header.getBaseLatencyNs() : null,
                        header.hasPauseThresholdBytes() ? header.getPauseThresholdBytes() : null,
                        List.of()));
    }
}
