package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.links.DeviceLinks;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.optics.DeviceOptics;
import io.fabrictwin.twin.queues.LeafSummary;
import io.fabrictwin.twin.queues.ReceiverQueues;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.senders.FabricTraffic;
import io.fabrictwin.twin.senders.SenderQueues;
import io.fabrictwin.twin.senders.SenderReport;
import io.fabrictwin.twin.time.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One device: what it counts, and what it receives from its peers. Its state depends on no other device's. */
final class DeviceTwin {
    /** What a device has to go by in one window. */
    static final class Input {
        final Map<String, DeviceLinks.Sent> cells = new LinkedHashMap<>();
        final Map<String, SenderReport> traffic = new LinkedHashMap<>();
        DeviceLinks.@Nullable Summary ownLinks;
    }

    /** What the fabric as a whole needs of it. Each part is null where the window had no news of it. */
    record Output(
            ReceiverLinks.@Nullable Joined links, @Nullable LeafSummary queues) {}

    private final String name;
    private final DeviceView view;
    private final DeviceLinks ownLinks;
    private final SenderQueues ownQueues;
    private final ReceiverLinks receivedLinks;
    private final ReceiverQueues receivedQueues;
    private final DeviceOptics optics;

    private long heardNs;

    DeviceTwin(String name, FabricSettings settings) {
        this.name = name;
        view = new DeviceView(name);
        optics = new DeviceOptics(name);
        ownLinks = new DeviceLinks(settings);
        ownQueues = new SenderQueues(settings);
        receivedLinks = new ReceiverLinks(name, settings);
        receivedQueues = new ReceiverQueues(name, settings);
    }

    /** Turns the device's frames into rates, and gives them to the input of each device that they concern. */
    void read(
            Window window,
            List<Frame> frames,
            FabricTraffic fabric,
            Function<String, Input> inputs,
            Warnings warnings) {
        if (view.advance(window, frames)) {
            optics.read(frames);
            inputs.apply(name).ownLinks = ownLinks.summarise(
                    view, (peer, sent) -> inputs.apply(peer).cells.put(name, sent));
            ownQueues.summarise(
                    view,
                    fabric,
                    (receiver, note) -> inputs.apply(receiver).traffic.put(name, note));
            view.overflows((limit, rows) ->
                    warnings.dropped(rows, name + " reports " + limit + ", and the rest are not watched"));
        }
    }

    /** Once every device has been read: joins its own counters with its peers', and adds its rows to its results. */
    Output estimate(Window window, Input input, FabricTraffic fabric, Results.Builder results) {
        heardNs = window.endNs();
        Output output = new Output(
                receivedLinks.join(window, input.ownLinks, input.cells, results),
                input.traffic.isEmpty() ? null : receivedQueues.estimate(window, input.traffic, fabric, results));
        optics.assess(window, view, results::addOptics);
        return output;
    }

    DeviceOptics optics() {
        return optics;
    }

    long heardNs() {
        return heardNs;
    }
}
