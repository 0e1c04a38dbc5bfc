package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** In the second stage: joins the two ends of each of one device's links, to find cells lost with no error counted. */
public final class ReceiverLinks {
    /** With fewer cells than this, a sample says nothing of loss. */
    private static final double FEWEST_CELLS = 1000;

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

    /** One end of a link, by the name of the end at the peer. */
    private record End(String farName, Flow flow, double speedBps) {}

    private final String device;
    private final boolean sprayed;
    /** By peer, and then by the peer's name for the link. */
    private final Map<String, Map<String, LossWatch>> watches = new TreeMap<>();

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
        Map<String, List<End>> sent = new HashMap<>();
        for (Note note : fromPeers) {
            sent.put(
                    note.from(),
                    new Decoder(note.body()).list(in -> new End(in.text(), Flow.read(in, window.endNs()), 0)));
        }
        if (own == null) {
            watches.forEach(
                    (peer, bundle) -> compare(peer, bundle, List.of(), sent.getOrDefault(peer, List.of()), window));
            return new byte[0];
        }
        Decoder in = new Decoder(own.body());
        List<LinkWindow> links = new ArrayList<>();
        Map<String, List<End>> received = new HashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            LinkWindow link = in.message(LinkWindow.parser());
            End end = new End(link.getPeerLink(), Flow.read(in, window.endNs()), link.getSpeedBps());
            links.add(link);
            if (sprayed && !link.getPeerDevice().isEmpty()) {
                received.computeIfAbsent(link.getPeerDevice(), peer -> new ArrayList<>(2))
                        .add(end);
            }
        }
        watches.keySet().retainAll(received.keySet());
        received.forEach(
                (peer, ends) -> compare(peer, bundle(peer, ends), ends, sent.getOrDefault(peer, List.of()), window));
        Encoder note = new Encoder().bytes(in.bytes());
        links.forEach(link -> results.addLinks(withLoss(link, note)));
        return note.toBytes();
    }

    private Map<String, LossWatch> bundle(String peer, List<End> ends) {
        Map<String, LossWatch> bundle = watches.computeIfAbsent(peer, name -> new TreeMap<>());
        ends.forEach(end -> bundle.computeIfAbsent(end.farName(), name -> new LossWatch()));
        if (bundle.size() > ends.size()) {
            bundle.keySet().retainAll(ends.stream().map(End::farName).toList());
        }
        return bundle;
    }

    private void compare(
            String peer, Map<String, LossWatch> bundle, List<End> received, List<End> sent, Window window) {
        bundle.forEach((farName, watch) -> {
            End own = find(received, farName);
            End far = find(sent, farName);
            if (far != null && far.flow().steady()) {
                double usual = meanOfOthers(sent, far, false);
                if (usual >= FEWEST_CELLS) {
                    watch.sentShare(far.flow().out() / usual);
                }
            }
            double usual = own == null ? Double.NaN : meanOfOthers(received, own, true);
            if (own != null && own.flow().steady() && own.flow().cells() > 0 && usual >= FEWEST_CELLS) {
                watch.compare(own.flow().in(), usual, own.flow().readNs());
            } else if (bundle.size() == 1 && device.compareTo(peer) > 0) {
                // A cable's balance is the same from either end, so only one of them keeps it.
                watch.balance(own == null ? null : own.flow(), far == null ? null : far.flow(), window.startNs());
            }
        });
    }

    private static @Nullable End find(List<End> ends, String farName) {
        for (End end : ends) {
            if (end.farName().equals(farName)) {
                return end;
            }
        }
        return null;
    }

    /** Over the parallel links that were up throughout, and are as fast; NaN where there is none. */
    private static double meanOfOthers(List<End> ends, End left, boolean received) {
        double sum = 0;
        int count = 0;
        for (End end : ends) {
            Flow flow = end.flow();
            boolean alike = end.speedBps() == left.speedBps()
                    && Math.abs(flow.seconds() / left.flow().seconds() - 1) < 0.01;
            if (alike && flow.steady() && flow.cells() > 0 && !end.farName().equals(left.farName())) {
                sum += (received ? flow.in() : flow.out());
                count++;
            }
        }
        return sum / count;
    }

    private LinkWindow withLoss(LinkWindow link, Encoder note) {
        LinkWindow.Builder joined = link.toBuilder().setDevice(device);
        LossWatch watch = watches.getOrDefault(link.getPeerDevice(), Map.of()).get(link.getPeerLink());
        if (watch != null && link.getState() == LinkWindow.State.UP && !Double.isNaN(watch.ratio())) {
            joined.setLossRatio(watch.ratio());
            Decay loss = watch.decay();
            if (loss != null) {
                joined.setRisk(link.getRisk() + LOSS_RISK);
                Decay.write(loss, note.text(link.getLink()));
            }
        }
        return joined.build();
    }

    public void save(Encoder out) {
        out.map(watches, (bundle, to) -> to.map(bundle, LossWatch::save));
    }

    public void restore(Decoder in) {
        in.map(watches, (peer, from) -> {
            Map<String, LossWatch> bundle = new TreeMap<>();
            from.map(bundle, (name, saved) -> LossWatch.read(saved));
            return bundle;
        });
    }
}
