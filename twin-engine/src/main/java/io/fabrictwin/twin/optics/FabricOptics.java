package io.fabrictwin.twin.optics;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every device's optics, as they stand in one window. */
public record FabricOptics(Map<String, DeviceOptics> byDevice) {
    /** In the order of their devices. */
    public List<OpticWindow> degraded() {
        return byDevice.values().stream()
                .flatMap(device -> device.degraded().stream())
                .toList();
    }

    /** The optic that has an end's name, or that of its faceplate. */
    public @Nullable OpticWindow of(Endpoint end) {
        DeviceOptics device = byDevice.get(end.device());
        return device == null ? null : device.of(end.name());
    }

    /** Empty where the box gives none. */
    public String faceplate(Endpoint end) {
        DeviceOptics device = byDevice.get(end.device());
        return device == null ? "" : device.faceplate(end.name());
    }

    /** The ports or links that its box puts behind it. */
    public List<Endpoint> behind(OpticWindow optic) {
        return Objects.requireNonNull(byDevice.get(optic.getDevice())).behind(optic.getPort()).stream()
                .map(name -> new Endpoint(optic.getDevice(), name))
                .toList();
    }
}
