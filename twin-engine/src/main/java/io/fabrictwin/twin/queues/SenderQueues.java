package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.twin.bursts.FairShare;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.Series;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** In the first stage: one device's traffic, summarised for each device that receives it. */
public final class SenderQueues {
    private static final int NAMED_PAUSED_PORTS = 8;

    private final double baseNs;
    private final SlowVoqs slowVoqs = new SlowVoqs();

    /** Those who had VOQs in the last note, and must be told when they have none. */
    private List<String> receivers = List.of();

    private @Nullable VoqName[] names = {};
    private int namesRevision = -1;

    public SenderQueues(FabricSettings settings) {
        baseNs = PathDelay.baseNs(settings);
    }

    /** Called for each window in which the device reported. Posts at most one note to a device, itself included. */
    public void summarise(DeviceView view, BiConsumer<String, byte[]> post) {
        if (view.ports().size() == 0 && view.voqs().size() == 0 && view.role() != Role.LEAF) {
            return;
        }
        List<PortReading> ports = IntStream.range(0, view.ports().size())
                .mapToObj(row -> PortReading.of(view.ports(), row))
                .toList();
        Map<String, List<VoqReading>> voqs = activeVoqs(view, slowVoqs.align(view, ports));
        SenderLoad load = load(view, ports, voqs);
        List<String> earlier = receivers;
        if (hasNews(view.voqs())) {
            receivers = List.copyOf(voqs.keySet());
            earlier.forEach(receiver -> voqs.putIfAbsent(receiver, List.of()));
        } else {
            voqs.keySet().retainAll(List.of(view.device()));
        }
        voqs.putIfAbsent(view.device(), List.of());
        voqs.forEach((receiver, toward) -> {
            Encoder note = new Encoder();
            new TrafficNote(view.window().endNs(), load, toward, receiver.equals(view.device()) ? ports : List.of())
                    .write(note);
            post.accept(receiver, note.toBytes());
        });
    }

    /** False where the window brought only other readings of the device, and the receivers should keep what they have. */
    private static boolean hasNews(Series voqs) {
        return voqs.size() == 0 || IntStream.range(0, voqs.size()).anyMatch(voqs::isFresh);
    }

    private Map<String, List<VoqReading>> activeVoqs(DeviceView view, List<PortReading> ports) {
        Series voqs = view.voqs();
        if (namesRevision != voqs.revision()) {
            names = new VoqName[voqs.size()];
            Arrays.setAll(names, row -> VoqName.parse(voqs.name(row)));
            namesRevision = voqs.revision();
        }
        double[] remotePeaks = new double[names.length];
        for (int row = 0; row < names.length; row++) {
            VoqName name = names[row];
            double peak = VoqReading.peakBytes(voqs, row);
            remotePeaks[row] = name != null && peak > 0 && !name.egressDevice().equals(view.device()) ? peak : 0;
        }
        double[] bps = new double[names.length];
        Arrays.setAll(bps, row -> 8 * voqs.rate(row, Metric.OUT_BYTES));
        Feed[] feeds = Feed.match(ports, bps, Tier.of(view) != Tier.WATERMARKS);
        double[] backlogs = FairShare.backlogs(remotePeaks);
        Map<String, List<VoqReading>> byReceiver = new TreeMap<>();
        for (int row = 0; row < names.length; row++) {
            VoqName name = names[row];
            if (name != null) {
                VoqReading voq = VoqReading.of(voqs, row, name, backlogs[row], feeds[row]);
                if (voq.isActive()) {
                    byReceiver
                            .computeIfAbsent(name.egressDevice(), receiver -> new ArrayList<>())
                            .add(voq);
                }
            }
        }
        return byReceiver;
    }

    private SenderLoad load(DeviceView view, List<PortReading> ports, Map<String, List<VoqReading>> voqs) {
        double sentBps = 0;
        for (PortReading port : ports) {
            sentBps += port.inBps() > 0 ? port.inBps() : 0;
        }
        double queuedBps = 0;
        double remoteBps = 0;
        double deepestBytes = 0;

        for (Map.Entry<String, List<VoqReading>> toward : voqs.entrySet()) {
            boolean remote = !toward.getKey().equals(view.device());
            for (VoqReading voq : toward.getValue()) {
                deepestBytes = remote && voq.peakBytes() > deepestBytes ? voq.peakBytes() : deepestBytes;
                if (voq.bps() > 0) {

                    queuedBps += voq.bps();
                    remoteBps += remote ? voq.bps() : 0;
                }
            }
        }

        Uplinks uplinks = Uplinks.of(view.links());
        // Some boxes list no VOQ for traffic that stays on the leaf.
        double remoteShare = queuedBps > 0.9 * sentBps
                ? remoteBps / queuedBps
                : Math.min(1, Math.max(remoteBps, uplinks.outBps()) / sentBps);

        double speedBps = ports.stream()
                .mapToDouble(PortReading::speedBps)
                .filter(bps -> bps > 0)
                .min()
                .orElse(0);
        Demand demand = Demand.of(ports, PortReading::inBps, remoteShare);
        boolean calm = Tier.of(view) == Tier.WATERMARKS && deepestBytes <= speedBps * baseNs / 8e9;
        return new SenderLoad(
                Tier.of(view),
                Math.max(view.periodNs(), slowVoqs.spanNs()),
                uplinks,
                calm ? demand.atMost(uplinks.capacityBps()) : demand,
                sentBps,
                ports.stream()
                        .filter(port -> port.pfcOutPerS() > 0)
                        .map(PortReading::name)
                        .limit(NAMED_PAUSED_PORTS)
                        .toList(),
                rose(view.voqs(), Metric.OUT_BYTES)
                        || rose(view.ports(), Metric.IN_BYTES)
                        || rose(view.ports(), Metric.PFC_OUT_FRAMES));
    }

    private static boolean rose(Series series, Metric counter) {
        return IntStream.range(0, series.size()).anyMatch(row -> series.delta(row, counter) > 0);
    }

    public void save(Encoder out) {
        slowVoqs.save(out.texts(receivers));
    }

    public void restore(Decoder in) {
        receivers = in.texts();
        if (in.isAtLeast(2)) {
            slowVoqs.restore(in);
        }
    }
}
