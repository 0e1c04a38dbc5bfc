package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** In the second stage: joins the two ends of each of one device's links, to find cells lost with no error counted. */
public final class ReceiverLinks {

    private static final double LOSS_RISK = 8;

    /** A device's report as the second stage passes it on, with the silent losses by link. */
    public record Joined(DeviceReport report, Map<String, Decay> losses) {
        public static Joined read(byte[] bytes) {
            Decoder in = new Decoder(bytes);
            Joined joined = new Joined(DeviceReport.read(in.bytes()), new HashMap<>());
            while (in.hasMore()) {
                String link = in.text();
                joined.losses.put(link, Objects.requireNonNull(Decay.read(in)));
            }
            return joined;
        }
    }

    private final String device;
    private final boolean sprayed;
    /** By peer. */
    private final Map<String, Bundle> bundles = new LinkedHashMap<>();

    private boolean isLeaf;

    public ReceiverLinks(String device, Transport transport) {
        this.device = device;
        this.sprayed = transport == Transport.SCHEDULED;
    }

    /**
     * Takes a window's notes, and adds the device's links to its results.
     *
     * @param own the note of the device's own {@link DeviceLinks}, where it reported
     * @return a {@link Joined} for the third stage, or no bytes where the device did not report
     */
    public byte[] join(Window window, @Nullable Note own, List<Note> fromPeers, Results.Builder results) {
        if (own == null) {
            addSent(fromPeers, window);
            return new byte[0];
        }
        Decoder in = new Decoder(own.body());
        isLeaf = in.flag();
        List<LinkWindow.Builder> links = new ArrayList<>();
        Map<String, List<Bundle.Sample>> received = new LinkedHashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            LinkWindow.Builder link = in.message(LinkWindow.parser()).toBuilder();
            Bundle.Sample sample =
                    new Bundle.Sample(link.getPeerLink(), Flow.read(in, window.endNs()), link.getSpeedBps());
            links.add(link);
            if (sprayed && !link.getPeerDevice().isEmpty()) {
                received.computeIfAbsent(link.getPeerDevice(), peer -> new ArrayList<>(2))
                        .add(sample);
            }
        }
        bundles.keySet().retainAll(received.keySet());
        received.forEach((peer, samples) -> bundle(peer).align(samples));
        addSent(fromPeers, window);
        double usual = isLeaf ? usualReceived(received.values()) : Double.NaN;
        received.forEach((peer, samples) -> bundle(peer).addReceived(samples, usual));
        judgeBalances(window);
        Encoder note = new Encoder().bytes(in.bytes());
        links.forEach(link -> results.addLinks(withLoss(link.setDevice(device), note)));
        return note.toBytes();
    }

    private Bundle bundle(String peer) {
        return bundles.computeIfAbsent(peer, name -> new Bundle());
    }

    private void addSent(List<Note> fromPeers, Window window) {
        for (Note note : fromPeers) {
            Bundle bundle = bundles.get(note.from());
            if (bundle != null) {
                Decoder in = new Decoder(note.body());
                boolean fromLeaf = in.flag();
                bundle.addSent(
                        in.list(from -> new Bundle.Sample(from.text(), Flow.read(from, window.endNs()), 0)),
                        isLeaf == fromLeaf ? device.compareTo(note.from()) > 0 : isLeaf);
            }
        }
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
        List<LossWatch> balanced = new ArrayList<>();
        double most = 0;
        double next = 0;
        for (Bundle bundle : bundles.values()) {
            for (LossWatch watch : bundle.watches()) {
                if (!Double.isNaN(watch.swing())) {
                    balanced.add(watch);
                    next = Math.max(next, Math.min(most, watch.swing()));
                    most = Math.max(most, watch.swing());
                }
            }
        }
        for (LossWatch watch : balanced) {
            watch.judgeBalance(isLeaf ? balanced.size() - 1 : 0, watch.swing() == most ? next : most, window.startNs());
        }
    }

    private LinkWindow withLoss(LinkWindow.Builder link, Encoder note) {
        Bundle bundle = bundles.get(link.getPeerDevice());
        LossWatch watch = bundle == null ? null : bundle.watch(link.getPeerLink());
        if (watch != null && link.getState() == LinkWindow.State.UP && !Double.isNaN(watch.ratio())) {
            link.setLossRatio(watch.ratio());
            Decay loss = watch.decay();
            if (loss != null) {
                link.setRisk(link.getRisk() + LOSS_RISK);
                Decay.write(loss, note.text(link.getLink()));
            }
        }
        return link.build();
    }

    public void save(Encoder out) {
        out.flag(isLeaf).map(bundles, Bundle::save);
    }

    public void restore(Decoder in) {
        isLeaf = in.flag();
        in.map(bundles, (peer, from) -> Bundle.read(from));
    }
}
