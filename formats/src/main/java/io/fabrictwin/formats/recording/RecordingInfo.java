package io.fabrictwin.formats.recording;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.telemetry.RecordingHeader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a recording says of itself.
 *
 * @param origin where it came from, in a few words for people
 * @param settings all but the cabling plan are kept
 */
public record RecordingInfo(Scope scope, String origin, FabricSettings settings, Map<String, String> hostByPort) {
    public RecordingInfo(Scope scope, String origin, FabricSettings settings) {
        this(scope, origin, settings, Map.of());
    }

    RecordingHeader toMessage() {
        RecordingHeader.Builder header = RecordingHeader.newBuilder()
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setOrigin(origin)
                .setTransport(settings.transport().name())
                .putAllHostByPort(new TreeMap<>(hostByPort))
                .addAllKinds(Arrays.stream(Kind.values()).map(Kind::label).toList())
                .addAllMetrics(Metric.ALL.stream().map(Metric::label).toList());
        if (settings.baseLatencyNs() != null) {
            header.setBaseLatencyNs(settings.baseLatencyNs());
        }
        if (settings.pauseThresholdBytes() != null) {
            header.setPauseThresholdBytes(settings.pauseThresholdBytes());
        }
        new TreeMap<>(settings.changed()).forEach((setting, figure) -> header.putChanged(setting.key(), figure));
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
                        List.of(),
                        Setting.fromKeys(header.getChangedMap())),
                header.getHostByPortMap());
    }
}
