package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.twin.links.DeviceLinks;
import io.fabrictwin.twin.queues.SenderQueues;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Arrivals;
import io.fabrictwin.twin.time.Retention;
import io.fabrictwin.twin.time.Window;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The first stage: each device's readings become rates, and letters to the devices that it sends to. */
final class DeviceStep implements Step {
    private final FabricSettings settings;
    private final int partition;
    private final int partitions;
    private final Arrivals arrivals = new Arrivals();
    private final Map<String, Device> devices = new TreeMap<>();

    private record Device(DeviceView view, DeviceLinks links, SenderQueues queues) {}

    DeviceStep(FabricSettings settings, int partition, int partitions) {
        this.settings = settings;
        this.partition = partition;
        this.partitions = partitions;
    }

    @Override
    public int accept(byte[] record, Stage.Output output) {
        return accept(TelemetryCodec.decode(record).telemetry(), output);
    }

    int accept(Telemetry record, Stage.Output output) {
        arrivals.add(record);
        if (!(record instanceof Tick)) {
            return 0;
        }
        int closed = 0;
        for (Arrivals.Closed next; (next = arrivals.close()) != null; closed++) {
            close(next.window(), next.records(), new Outbox(partition, partitions, next.window(), output));
        }
        if (arrivals.hasEnded()) {
            new Outbox(partition, partitions, Outbox.FINISHED, output).close();
            output.finished();
        }
        return closed;
    }

    private void close(Window window, List<Telemetry> records, Outbox outbox) {
        Map<String, List<Frame>> frames = new TreeMap<>();
        Map<String, List<TargetStatus>> statuses = new TreeMap<>();
        for (Telemetry record : records) {
            if (record instanceof Frame frame) {
                frames.computeIfAbsent(frame.device(), name -> new ArrayList<>())
                        .add(frame);
            } else if (record instanceof TargetStatus status) {
                statuses.computeIfAbsent(status.device(), name -> new ArrayList<>())
                        .add(status);
            }
        }
        frames.forEach((name, own) -> summarise(name, window, own, outbox));
        statuses.forEach((name, own) -> passOn(name, own, outbox));
        if (Retention.isDue(window)) {
            devices.values()
                    .removeIf(device -> Retention.hasExpired(device.view().arrivalNs(), window));
        }
        outbox.close();
    }

    private void summarise(String name, Window window, List<Frame> frames, Outbox outbox) {
        Device device = devices.computeIfAbsent(name, this::newDevice);
        if (device.view().advance(window, frames)) {
            byte[] own = device.links()
                    .summarise(device.view(), (to, body) -> outbox.post(name, to, Letter.Subject.LINKS, body));
            outbox.post(name, name, Letter.Subject.DEVICE, own);
            device.queues().summarise(device.view(), (to, body) -> outbox.post(name, to, Letter.Subject.QUEUES, body));
        }
    }

    /** A device is removed only where no protocol and no other collector still has it. */
    private void passOn(String name, List<TargetStatus> statuses, Outbox outbox) {
        if (statuses.stream().allMatch(status -> status.state() == TargetStatus.State.REMOVED)) {
            devices.remove(name);
            outbox.post(name, name, Letter.Subject.REMOVED, new byte[0]);
            return;
        }
        statuses.stream()
                .filter(status -> status.state() != TargetStatus.State.SYNCED
                        && !status.lastError().isEmpty())
                .map(TargetStatus::lastError)
                .min(Comparator.naturalOrder())
                .ifPresent(
                        error -> outbox.post(name, name, Letter.Subject.ERROR, error.getBytes(StandardCharsets.UTF_8)));
    }

    private Device newDevice(String name) {
        return new Device(new DeviceView(name), new DeviceLinks(settings.transport()), new SenderQueues(settings));
    }

    @Override
    public void save(Encoder out) {
        arrivals.save(out);
        out.map(devices, (device, to) -> {
            device.view().save(to);
            device.links().save(to);
            device.queues().save(to);
        });
    }

    @Override
    public void restore(Decoder in) {
        arrivals.restore(in);
        in.map(devices, (name, from) -> {
            Device device = newDevice(name);
            device.view().restore(from);
            device.links().restore(from);
            device.queues().restore(from);
            return device;
        });
    }
}
