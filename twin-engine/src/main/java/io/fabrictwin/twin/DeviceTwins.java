package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.optics.FabricOptics;
import io.fabrictwin.twin.queues.LeafSummary;
import io.fabrictwin.twin.senders.FabricTraffic;
import io.fabrictwin.twin.senders.NicPauses;
import io.fabrictwin.twin.time.Retention;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Works a window through every device. A device that the engine fails on loses that window, and no other does. */
final class DeviceTwins {
    /** A window's news for the fabric as a whole, by device. */
    record News(
            Map<String, ReceiverLinks.Joined> links,
            Map<String, LeafSummary> queues,
            FabricOptics optics,
            Map<String, String> errors,
            Set<String> removed) {}

    private final FabricSettings settings;
    private final Map<String, DeviceTwin> devices = new TreeMap<>();
    private final FabricTraffic traffic = new FabricTraffic();

    DeviceTwins(FabricSettings settings) {
        this.settings = settings;
    }

    NicPauses nics() {
        return traffic.nics();
    }

    /** Gives out the results of each device, made from the empty ones. */
    News close(Window window, List<Telemetry> records, Results empty, Consumer<Results> out, Warnings warnings) {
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
        Map<String, DeviceTwin.Input> inputs = new HashMap<>();
        frames.forEach((name, own) -> {
            try {
                device(name)
                        .read(
                                window,
                                own,
                                traffic,
                                to -> inputs.computeIfAbsent(to, unused -> new DeviceTwin.Input()),
                                warnings);
            } catch (RuntimeException e) {
                startAfresh(name, e, warnings);
            }
        });
        traffic.close(window);
        News news = new News(
                new LinkedHashMap<>(),
                new LinkedHashMap<>(),
                new FabricOptics(new TreeMap<>()),
                new TreeMap<>(),
                new TreeSet<>());
        for (String name : new TreeSet<>(inputs.keySet())) {
            Results.Builder results = empty.toBuilder().setDevice(name);
            if (estimate(window, Objects.requireNonNull(inputs.remove(name)), results, news, warnings)
                    && hasRows(results)) {
                out.accept(results.build());
            }
        }
        statuses.forEach((name, own) -> note(name, own, news));
        devices.keySet().removeAll(news.removed());
        if (Retention.isDue(window)) {
            devices.values().removeIf(device -> Retention.hasExpired(device.heardNs(), window));
        }
        devices.forEach((name, device) -> news.optics().byDevice().put(name, device.optics()));
        return news;
    }

    private boolean estimate(
            Window window, DeviceTwin.Input input, Results.Builder results, News news, Warnings warnings) {
        String name = results.getDevice();
        try {
            DeviceTwin.Output output = device(name).estimate(window, input, traffic, results);
            if (output.links() != null) {
                news.links().put(name, output.links());
            }
            if (output.queues() != null) {
                news.queues().put(name, output.queues());
            }
            return true;
        } catch (RuntimeException e) {
            startAfresh(name, e, warnings);
            return false;
        }
    }

    /** Its state may be half changed. */
    private void startAfresh(String name, RuntimeException failure, Warnings warnings) {
        devices.remove(name);
        warnings.failedOn(name, failure);
    }

    /** A device is removed only where no protocol and no other collector still has it. */
    private static void note(String name, List<TargetStatus> statuses, News news) {
        if (statuses.stream().allMatch(status -> status.state() == TargetStatus.State.REMOVED)) {
            news.removed().add(name);
            return;
        }
        statuses.stream()
                .filter(status -> status.state() != TargetStatus.State.SYNCED
                        && !status.lastError().isEmpty())
                .map(TargetStatus::lastError)
                .min(Comparator.naturalOrder())
                .ifPresent(error -> news.errors().put(name, error));
    }

    private static boolean hasRows(Results.Builder results) {
        return results.getLinksCount()
                        + results.getPortsCount()
                        + results.getVoqsCount()
                        + results.getLatenciesCount()
                        + results.getOpticsCount()
                > 0;
    }

    private DeviceTwin device(String name) {
        return devices.computeIfAbsent(name, unused -> new DeviceTwin(name, settings));
    }
}
