package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.twin.links.DeviceReport.Socket;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/** The state, spray and errors of one device's links and ports. */
public final class DeviceLinks {
    /** What a device's links to one peer carried, each under the device's own name for it. */
    public record Sent(boolean fromLeaf, List<Bundle.Sample> samples) {}

    /** A device's window: a row of the results for each link, what each carried, and the report for the fabric. */
    public record Summary(
            boolean isLeaf, List<LinkWindow.Builder> links, List<CellCounts> flows, DeviceReport report) {}

    private final FabricSettings settings;
    private final boolean sprayed;
    private List<Socket> layout = List.of();
    private List<LinkEndTracker> watches = List.of();
    private final Map<String, int[]> bundles = new TreeMap<>();
    private long revision = -1;

    public DeviceLinks(FabricSettings settings) {
        this.settings = settings;
        sprayed = settings.transport() == Transport.SCHEDULED;
    }

    /**
     * Takes a window in which the device reported.
     *
     * @param toPeer takes what was sent to each peer
     */
    public Summary summarise(DeviceView view, BiConsumer<String, Sent> toPeer) {
        EntityTable links = view.links();
        if (revision != (long) links.revision() + view.ports().revision()) {
            relearn(view);
        }
        double cellBytes = settings.of(Setting.CELL_BYTES);
        double siblingErrorsPerS = medianErrorsPerS(links);
        CellCounts[] flows = new CellCounts[links.size()];
        Arrays.setAll(flows, row -> CellCounts.of(links, row, watches.get(row).wasUp(), cellBytes));
        boolean isLeaf =
                view.role() == Role.LEAF || (view.role() == null && view.ports().size() > 0);
        SprayShares spray = new SprayShares(flows, List.copyOf(bundles.values()), isLeaf, humming(links));
        List<EndStatus> ends = new ArrayList<>(layout.size());
        List<LinkWindow.Builder> rows = new ArrayList<>(links.size());
        for (int row = 0; row < links.size(); row++) {
            SprayShares.Verdict verdict =
                    sprayed ? spray.verdict(row, links.delta(row, Metric.FEC_CORRECTED)) : SprayShares.Verdict.NOTHING;
            ends.add(watches.get(row).update(links, row, flows[row], verdict, siblingErrorsPerS, view.periodNs()));
            rows.add(result(view, row, ends.get(row), spray.share(row)));
        }
        for (int row = 0; row < view.ports().size(); row++) {
            LinkEndTracker watch = watches.get(links.size() + row);
            CellCounts flow = CellCounts.of(view.ports(), row, watch.wasUp(), cellBytes);
            ends.add(watch.update(view.ports(), row, flow, SprayShares.Verdict.NOTHING, Double.NaN, view.periodNs()));
        }
        if (sprayed) {
            bundles.forEach((peer, bundle) -> toPeer.accept(peer, sent(isLeaf, flows, bundle)));
        }
        return new Summary(isLeaf, rows, Arrays.asList(flows), report(view, ends));
    }

    private static double medianErrorsPerS(EntityTable links) {
        double[] rates = IntStream.range(0, links.size())
                .filter(links::isLive)
                .mapToDouble(row -> links.rate(row, Metric.FEC_CORRECTED))
                .filter(rate -> rate >= 0)
                .sorted()
                .toArray();
        return rates.length < 3 ? Double.NaN : rates[rates.length / 2];
    }

    private static int humming(EntityTable links) {
        int count = 0;
        for (int row = 0; row < links.size(); row++) {
            count += links.delta(row, Metric.FEC_CORRECTED) > 0 ? 1 : 0;
        }
        return count;
    }

    private Sent sent(boolean isLeaf, CellCounts[] flows, int[] rows) {
        List<Bundle.Sample> samples = new ArrayList<>(rows.length);
        for (int row : rows) {
            samples.add(new Bundle.Sample(layout.get(row).name(), flows[row], 0));
        }
        return new Sent(isLeaf, samples);
    }

    private DeviceReport report(DeviceView view, List<EndStatus> ends) {
        double packetBytes = settings.of(Setting.PACKET_BYTES);
        List<TrafficSample> traffic = new ArrayList<>(view.ports().size() + 1);
        for (int row = 0; row < view.ports().size(); row++) {
            traffic.add(TrafficSample.ofPort(view.ports(), row, packetBytes));
        }
        traffic.add(TrafficSample.ofDevice(view, traffic, packetBytes));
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
                layout,
                ends,
                traffic,
                !view.voqs().has(Metric.OUT_BYTES));
    }

    private static double totalBps(EntityTable links, Metric bytes) {
        double total = Double.NaN;
        for (int row = 0; row < links.size(); row++) {
            double bps = 8 * links.rate(row, bytes);
            total = Double.isNaN(total) ? bps : bps > 0 ? total + bps : total;
        }
        return total;
    }

    /** The link's row of the results, but for what only the join with its far end can tell. */
    private LinkWindow.Builder result(DeviceView view, int row, EndStatus status, double share) {
        EntityTable links = view.links();
        LinkEndTracker watch = watches.get(row);
        boolean stale = links.has(Metric.IN_BYTES) && links.isStale(row);
        LinkWindow.Builder link = LinkWindow.newBuilder()
                .setDevice(view.device())
                .setLink(links.name(row))
                .setState(stale ? LinkWindow.State.UNKNOWN : status.state().shown())
                .setRisk(watch.errors().risk());
        Endpoint peer = links.peer(row);
        if (peer != null) {
            link.setPeerDevice(peer.device()).setPeerLink(peer.name());
        }
        double speedBps = links.level(row, Metric.SPEED_BPS);
        known(speedBps, link::setSpeedBps);
        known(8 * links.rate(row, Metric.IN_BYTES), link::setInBps);
        known(8 * links.rate(row, Metric.OUT_BYTES), link::setOutBps);
        if (!links.has(Metric.IN_BYTES)) {
            known(links.rate(row, Metric.IN_CELLS), link::setInCellsPerS);
            known(links.rate(row, Metric.OUT_CELLS), link::setOutCellsPerS);
        }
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
        return left == null ? link : link.setIsolationInS(left);
    }

    private static void known(double value, DoubleConsumer set) {
        if (!Double.isNaN(value)) {
            set.accept(value);
        }
    }

    private void relearn(DeviceView view) {
        Map<String, LinkEndTracker> known = new HashMap<>();
        for (int i = 0; i < layout.size(); i++) {
            known.put(key(layout.get(i)), watches.get(i));
        }
        layout = new ArrayList<>();
        addSockets(view.links(), false);
        addSockets(view.ports(), true);
        watches = layout.stream()
                .map(socket -> known.computeIfAbsent(key(socket), key -> new LinkEndTracker(settings)))
                .toList();
        revision = (long) view.links().revision() + view.ports().revision();

        bundle();
    }

    private void addSockets(EntityTable series, boolean isPort) {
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
            if (peer != null && !layout.get(row).isPort()) {
                rows.computeIfAbsent(peer.device(), device -> new ArrayList<>()).add(row);
            }
        }
        bundles.clear();
        rows.forEach((peer, own) ->
                bundles.put(peer, own.stream().mapToInt(row -> row).toArray()));
    }
}
