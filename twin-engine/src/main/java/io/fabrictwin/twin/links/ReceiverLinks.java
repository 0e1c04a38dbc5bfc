package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins the two ends of each of one device's links, to find cells lost with no error counted. */
public final class ReceiverLinks {

    private static final double LOSS_RISK = 8;

    /** A device's report, with the silent losses by link. */
    public record Joined(DeviceReport report, Map<String, Degradation> losses) {}

    private final String device;
    private final boolean sprayed;
    private final double allowedLoss;
    /** By peer. */
    private final Map<String, Bundle> bundles = new LinkedHashMap<>();

    private boolean isLeaf;

    public ReceiverLinks(String device, FabricSettings settings) {
        allowedLoss = settings.of(Setting.SILENT_LOSS_SHARE);
        this.device = device;
        this.sprayed = settings.transport() == Transport.SCHEDULED;
    }

    /** Takes a window, and adds the device's links to its results. Returns null where the device did not report. */
    public @Nullable Joined join(
            Window window,
            DeviceLinks.@Nullable Summary own,
            Map<String, DeviceLinks.Sent> fromPeers,
            Results.Builder results) {
        if (own == null) {
            addSent(fromPeers);
            return null;
        }
        isLeaf = own.isLeaf();
        Map<String, List<Bundle.Sample>> received = new LinkedHashMap<>();
        for (int row = 0; sprayed && row < own.links().size(); row++) {
            LinkWindow.Builder link = own.links().get(row);
            if (!link.getPeerDevice().isEmpty()) {
                received.computeIfAbsent(link.getPeerDevice(), peer -> new ArrayList<>(2))
                        .add(new Bundle.Sample(link.getPeerLink(), own.flows().get(row), link.getSpeedBps()));
            }
        }
        bundles.keySet().retainAll(received.keySet());
        received.forEach((peer, samples) -> bundle(peer).align(samples));
        addSent(fromPeers);
        double usual = isLeaf ? usualReceived(received.values()) : Double.NaN;
        received.forEach((peer, samples) -> bundle(peer).addReceived(samples, usual));
        judgeBalances(window);
        Map<String, Degradation> losses = new HashMap<>();
        own.links().forEach(link -> results.addLinks(withLoss(link, losses)));
        return new Joined(own.report(), losses);
    }

    private Bundle bundle(String peer) {
        return bundles.computeIfAbsent(peer, name -> new Bundle());
    }

    private void addSent(Map<String, DeviceLinks.Sent> fromPeers) {
        fromPeers.forEach((peer, sent) -> {
            Bundle bundle = bundles.get(peer);
            if (bundle != null) {
                bundle.addSent(sent.samples(), isLeaf == sent.fromLeaf() ? device.compareTo(peer) > 0 : isLeaf);
            }
        });
    }

    private static double usualReceived(Collection<List<Bundle.Sample>> bundles) {
        double[] cells = bundles.stream()
                .flatMap(List::stream)
                .filter(Bundle.Sample::isComparable)
                .mapToDouble(sample -> sample.flow().in())
                .sorted()
                .toArray();
        return cells.length < 2 ? Double.NaN : cells[cells.length / 2];
    }

    /** A leaf's cables all carry the same traffic, so each is judged against the most that any other's gap has moved. */
    private void judgeBalances(Window window) {
        List<SilentLoss> balanced = new ArrayList<>();
        double most = 0;
        double next = 0;
        for (Bundle bundle : bundles.values()) {
            for (SilentLoss watch : bundle.watches()) {
                if (!Double.isNaN(watch.swing())) {
                    balanced.add(watch);
                    next = Math.max(next, Math.min(most, watch.swing()));
                    most = Math.max(most, watch.swing());
                }
            }
        }
        for (SilentLoss watch : balanced) {
            watch.judgeBalance(isLeaf ? balanced.size() - 1 : 0, watch.swing() == most ? next : most, window.startNs());
        }
    }

    private LinkWindow withLoss(LinkWindow.Builder link, Map<String, Degradation> losses) {
        Bundle bundle = bundles.get(link.getPeerDevice());
        SilentLoss watch = bundle == null ? null : bundle.watch(link.getPeerLink());
        if (watch != null && link.getState() == LinkWindow.State.UP && !Double.isNaN(watch.ratio())) {
            link.setLossRatio(watch.ratio());
            Degradation loss = watch.decay();
            if (loss != null && watch.ratio() >= allowedLoss) {
                link.setRisk(link.getRisk() + LOSS_RISK);
                losses.put(link.getLink(), loss);
            }
        }
        return link.build();
    }
}
