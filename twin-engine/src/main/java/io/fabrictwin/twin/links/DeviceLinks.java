package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.twin.links.DeviceReport.Socket;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.Series;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;

/** In the first stage: the state, spray and errors of one device's links and ports. */
public final class DeviceLinks {
    /** The layout is sent again after this many reports, in case the third stage has forgotten the device. */
    private static final int REPORTS_PER_LAYOUT = 256;

    private final boolean sprayed;
    private List<Socket> layout = List.of();
    private List<EndWatch> watches = List.of();
    private final Map<String, int[]> bundles = new TreeMap<>();
    private long revision = -1;
    private int reports;

    public DeviceLinks(Transport transport) {
        sprayed = transport == Transport.SCHEDULED;
    }

    /**
     * Takes a window in which the device reported.
     *
     * @param post takes a note for each peer, with what was sent to it
     * @return a note for the device's own {@link ReceiverLinks}
     */
    public byte[] summarise(DeviceView view, BiConsumer<String, byte[]> post) {
        Series links = view.links();
        if (revision != (long) links.revision() + view.ports().revision()) {
            relearn(view);
        }
        Flow[] flows = new Flow[links.size()];
        Arrays.setAll(flows, row -> Flow.of(links, row, watches.get(row).wasUp()));
        boolean isLeaf =
                view.role() == Role.LEAF || (view.role() == null && view.ports().size() > 0);
        Spray spray = new Spray(flows, List.copyOf(bundles.values()), isLeaf, humming(links));
        List<EndStatus> ends = new ArrayList<>(layout.size());
        Encoder note = new Encoder().flag(isLeaf).number(links.size());
        for (int row = 0; row < links.size(); row++) {
            Spray.Verdict verdict =
                    sprayed ? spray.verdict(row, links.delta(row, Metric.FEC_CORRECTED)) : Spray.Verdict.NOTHING;
            ends.add(watches.get(row).update(links, row, flows[row], verdict, view.periodNs()));
            note.bytes(mirror(view, row, ends.get(row), spray.share(row)).toByteArray());
            flows[row].write(note, view.window().endNs());
        }
        for (int row = 0; row < view.ports().size(); row++) {
            EndWatch watch = watches.get(links.size() + row);
            Flow flow = Flow.of(view.ports(), row, watch.wasUp());
            ends.add(watch.update(view.ports(), row, flow, Spray.Verdict.NOTHING, view.periodNs()));
        }
        if (sprayed) {
            bundles.forEach((peer, rows) -> post.accept(peer, sent(view, isLeaf, flows, rows)));
        }
        return note.bytes(report(view, ends).toBytes()).toBytes();
    }

    private static int humming(Series links) {
        int count = 0;
        for (int row = 0; row < links.size(); row++) {
            count += links.delta(row, Metric.FEC_CORRECTED) > 0 ? 1 : 0;
        }
        return count;
    }

    private byte[] sent(DeviceView view, boolean isLeaf, Flow[] flows, int[] rows) {
        Encoder note = new Encoder().flag(isLeaf).number(rows.length);
        for (int row : rows) {
            flows[row].write(note.text(layout.get(row).name()), view.window().endNs());
        }
        return note.toBytes();
    }

    private DeviceReport report(DeviceView view, List<EndStatus> ends) {
        boolean withLayout = reports == 0;
        reports = (reports + 1) % REPORTS_PER_LAYOUT;
        return new DeviceReport(
                view.role(),
                view.collector(),
                view.firstArrivalNs(),
                view.arrivalNs(),
                view.knowsPeriod() ? view.periodNs() : 0,
                view.rebooted() || (view.links().size() > 0 && view.links().wasReset(0, Metric.IN_BYTES)),
                view.values(),
                view.lateFrames(),
                Math.max(totalBps(view.links(), Metric.IN_BYTES), totalBps(view.links(), Metric.OUT_BYTES)),
                withLayout ? layout : List.of(),
                ends,
                !view.voqs().has(Metric.OUT_BYTES));
    }

    private static double totalBps(Series links, Metric bytes) {
        double total = Double.NaN;
        for (int row = 0; row < links.size(); row++) {
            double bps = 8 * links.rate(row, bytes);
            total = Double.isNaN(total) ? bps : bps > 0 ? total + bps : total;
        }
        return total;
    }

    /** The link's row of the results, but for its device's name and what only the join with its far end can tell. */
    private LinkWindow mirror(DeviceView view, int row, EndStatus status, double share) {
        Series links = view.links();
        EndWatch watch = watches.get(row);
        boolean stale = links.has(Metric.IN_BYTES) && links.isStale(row);
        LinkWindow.Builder link = LinkWindow.newBuilder()
                .setLink(links.name(row))
                .setState(stale ? LinkWindow.State.UNKNOWN : status.state().shown())
                .setRisk(watch.risk());
        Endpoint peer = links.peer(row);
        if (peer != null) {
            link.setPeerDevice(peer.device()).setPeerLink(peer.name());
        }
        double speedBps = links.level(row, Metric.SPEED_BPS);
        known(speedBps, link::setSpeedBps);
        known(8 * links.rate(row, Metric.IN_BYTES), link::setInBps);
        known(8 * links.rate(row, Metric.OUT_BYTES), link::setOutBps);
        known(share, link::setSprayShare);
        // With no signal on a link, some chips count noise.
        if (status.state() != EndState.DOWN) {
            known(links.rate(row, Metric.CRC_ERRORS), link::setCrcErrorsPerS);
            known(links.rate(row, Metric.FEC_CORRECTED), link::setFecCorrectedPerS);
            known(links.rate(row, Metric.FEC_UNCORRECTED), link::setFecUncorrectedPerS);
        }
        known(links.delta(row, Metric.FLAPS), flaps -> link.setFlaps((long) flaps));
        known(watch.errors().growthPerMin(), link::setErrorGrowthPerMin);
        Estimate left = status.state() == EndState.UP ? watch.errors().isolationInS(speedBps) : null;
        return (left == null ? link : link.setIsolationInS(left)).build();
    }

    private static void known(double value, DoubleConsumer set) {
        if (!Double.isNaN(value)) {
            set.accept(value);
        }
    }

    private void relearn(DeviceView view) {
        Map<String, EndWatch> known = new HashMap<>();
        for (int i = 0; i < layout.size(); i++) {
            known.put(key(layout.get(i)), watches.get(i));
        }
        layout = new ArrayList<>();
        addSockets(view.links(), false);
        addSockets(view.ports(), true);
        watches = layout.stream()
                .map(socket -> known.computeIfAbsent(key(socket), key -> new EndWatch()))
                .toList();
        revision = (long) view.links().revision() + view.ports().revision();
        reports = 0;
        bundle();
    }

    private void addSockets(Series series, boolean isPort) {
        for (int row = 0; row < series.size(); row++) {
            layout.add(
                    new Socket(series.name(row), isPort, series.peer(row), (long) series.level(row, Metric.SPEED_BPS)));
        }
    }

    private static String key(Socket socket) {
        return (socket.isPort() ? "p" : "l") + socket.name();
    }

    private void bundle() {
        Map<String, List<Integer>> rows = new HashMap<>();
        for (int row = 0; row < layout.size(); row++) {
            Endpoint peer = layout.get(row).peer();
            if (peer != null) {
                rows.computeIfAbsent(peer.device(), device -> new ArrayList<>()).add(row);
            }
        }
        bundles.clear();
        rows.forEach((peer, own) ->
                bundles.put(peer, own.stream().mapToInt(row -> row).toArray()));
    }

    public void save(Encoder out) {
        out.number(revision).number(reports).list(layout, Socket::write).list(watches, EndWatch::save);
    }

    public void restore(Decoder in) {
        revision = in.number();
        reports = in.integer();
        layout = in.list(Socket::read);
        watches = in.list(EndWatch::read);
        bundle();
    }
}
