package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.util.List;

/**
 * A device in one window.
 *
 * @param links its own ends
 * @param peerEnds where it reports no link, the far ends that name it
 * @param voqs the deepest toward its ports
 */
public record DeviceDetail(
        DeviceWindow device,
        List<LinkWindow> links,
        List<LinkWindow> peerEnds,
        List<PortRow> ports,
        List<VoqWindow> voqs) {
    private static final int VOQS_SHOWN = 100;

    /** Throws {@link BadInputException} for a device that the fabric does not have. */
    public static DeviceDetail read(WindowParts window, HostPorts hosts, String name) {
        DeviceWindow device = find(window, name);
        List<LinkWindow> links = window.linksOf(name);
        return new DeviceDetail(
                device,
                links,
                links.isEmpty() ? window.linksToward(name) : List.of(),
                PortRow.of(window.portsOf(List.of(name)), hosts),
                PortDetail.deepest(window.voqsToward(name), VOQS_SHOWN));
    }

    static DeviceWindow find(WindowParts window, String name) {
        List<DeviceWindow> all = window.devices();
        return all.stream()
                .filter(device -> device.getDevice().equals(name))
                .findAny()
                .orElseThrow(() -> new BadInputException("the fabric has no device " + Text.quote(name)
                        + " at that time"
                        + Nearest.hint(
                                name, all.stream().map(DeviceWindow::getDevice).toList(), 3)));
    }
}
