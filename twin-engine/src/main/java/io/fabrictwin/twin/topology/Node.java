package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.twin.links.DeviceReport;
import io.fabrictwin.twin.links.DeviceReport.Socket;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.links.TrafficHistory;
import io.fabrictwin.twin.links.TrafficSample;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A device as the twin knows it: one that reports, or one that is only named as a peer. */
public final class Node {
    /** Until a device has reported twice, its period may be as long as this. */
    private static final long LONGEST_PERIOD_NS = 60_000_000_000L;

    private final String name;
    private final FabricSettings settings;
    private final TrafficHistory traffic = new TrafficHistory();
    private transient List<Link> links = new ArrayList<>();
    private transient List<Link> ports = new ArrayList<>();
    private List<Socket> layout = List.of();
    private boolean heard;
    private List<End> ends = List.of();
    private @Nullable Role saidRole;
    private boolean leaf;
    private String collector = "";
    private String lastError = "";
    private long arrivalNs;
    private long ownPeriodNs;
    private long restartedNs;
    private long expectedFromNs;
    private long returnedNs;
    private double meanBps = Double.NaN;
    private long lostNs;
    private long foundDownNs;
    private boolean lacksVoqBytes;

    private Window window = new Window(0, 0);
    private long firstArrivalNs;
    private long silentForNs;

    Node(String name, FabricSettings settings) {
        this.name = name;
        this.settings = settings;
    }

    /** A device that an earlier twin monitored, and this one has yet to hear from. */
    static Node awaited(String name, FabricSettings settings, long lastHeardNs) {
        Node node = new Node(name, settings);
        node.arrivalNs = lastHeardNs;
        return node;
    }

    void unlink() {
        links = new ArrayList<>();
        ports = new ArrayList<>();
    }

    public String name() {
        return name;
    }

    public boolean isLeaf() {
        return leaf;
    }

    public List<Link> links() {
        return links;
    }

    public List<Link> ports() {
        return ports;
    }

    /** Of the whole device. */
    public TrafficHistory traffic() {
        return traffic;
    }

    public String collector() {
        return collector;
    }

    /** What its collector last said went wrong; empty where nothing did. */
    public String lastError() {
        return lastError;
    }

    public boolean isMonitored() {
        return arrivalNs != 0;
    }

    public boolean reportedNow() {
        return firstArrivalNs != 0;
    }

    /** When its last frame arrived. */
    public long arrivalNs() {
        return arrivalNs;
    }

    /** When this window's first frame arrived. */
    public long firstArrivalNs() {
        return firstArrivalNs;
    }

    /** Whether this window's report ended a silence, so that its counters cover a long time. */
    public boolean brokeSilence() {
        return reportedNow() && silentForNs > settings.of(Setting.SILENT_SAMPLES) * periodNs();
    }

    public long periodNs() {
        return Math.max(ownPeriodNs, window.lengthNs());
    }

    /** For how many of its periods a monitored device has been awaited, as of the window's end. */
    public double periodsAwaited() {
        long periodNs = ownPeriodNs == 0 ? Math.max(LONGEST_PERIOD_NS, window.lengthNs()) : periodNs();
        return (double) (window.endNs() - Math.max(arrivalNs, expectedFromNs)) / periodNs;
    }

    public boolean isSilent() {
        return isMonitored() && periodsAwaited() > settings.of(Setting.SILENT_SAMPLES);
    }

    /** Whether a monitored device's last report is recent enough to be believed. */
    public boolean isReporting() {
        return heard && !isSilent();
    }

    /** When its uptime or its counters last began anew; 0 where they never have. */
    public long restartedNs() {
        return restartedNs;
    }

    /** Whether it reports, and has never given a VOQ's byte count. */
    public boolean lacksVoqBytes() {
        return lacksVoqBytes && isReporting();
    }

    public boolean isDown() {
        return lostNs != 0;
    }

    /** When it last came back from being down; 0 where it never has. */
    public long returnedNs() {
        return returnedNs;
    }

    /** When its neighbours lost it, while it is down. */
    public long lostNs() {
        return lostNs;
    }

    /** When the twin found it down, while it is. */
    public long foundDownNs() {
        return foundDownNs;
    }

    /** Takes the instant at which it was lost, or 0 where it is back. */
    public void setLost(long sinceNs) {
        foundDownNs = window.endNs();
        if (lostNs != 0 && sinceNs == 0) {
            returnedNs = window.endNs();
            expectedFromNs = window.endNs();
        }
        lostNs = sinceNs;
    }

    double meanBps() {
        return meanBps;
    }

    List<End> ends() {
        return ends;
    }

    /** Null where it has neither said nor shown a port. */
    @Nullable
    Role ownRole() {
        return saidRole == null && ends.stream().anyMatch(end -> end.socket().isPort()) ? Role.LEAF : saidRole;
    }

    void setLeaf(boolean next) {
        leaf = next;
    }

    void setLastError(String error) {
        lastError = error;
    }

    /** Starts a window. After a time without windows, nobody was listening, so silence is counted anew. */
    void open(Window next, boolean afterBreak) {
        window = next;
        firstArrivalNs = 0;
        expectedFromNs = afterBreak && arrivalNs != 0 ? next.startNs() : expectedFromNs;
    }

    /** Returns whether its role or its layout changed. */
    @SuppressWarnings("ReferenceEquality") // A layout is the same object until it changes.
    boolean update(ReceiverLinks.Joined joined, KnownFabric known) {
        DeviceReport report = joined.report();
        boolean changed = !heard || saidRole != report.role();
        silentForNs = heard ? report.firstArrivalNs() - arrivalNs : 0;
        heard = true;
        saidRole = report.role();
        lastError = "";
        collector = report.collector();
        firstArrivalNs = report.firstArrivalNs();
        arrivalNs = report.arrivalNs();
        ownPeriodNs = report.periodNs();
        restartedNs = report.restarted() ? arrivalNs : restartedNs;
        meanBps = report.meanBps();
        lacksVoqBytes = report.lacksVoqBytes();
        if (report.layout() != layout) {
            changed |= replug(report.layout(), known);
        }
        Iterator<TrafficSample> samples = report.traffic().iterator();
        for (int i = 0; i < ends.size(); i++) {
            End end = ends.get(i);
            Socket socket = end.socket();
            end.update(
                    report.ends().get(i),
                    socket.isPort() ? null : joined.losses().get(socket.name()));
            if (socket.isPort()) {
                end.traffic().add(samples.next(), (double) socket.speedBps(), arrivalNs, settings);
            }
        }
        traffic.add(samples.next(), 0, arrivalNs, settings);
        return changed;
    }

    private boolean replug(List<Socket> next, KnownFabric known) {
        boolean changed = !next.equals(layout);
        layout = next;
        Map<String, End> before = new HashMap<>();
        ends.forEach(end -> before.put(end.socket().isPort() + end.socket().name(), end));
        ends = new ArrayList<>();
        for (Socket socket : next) {
            Endpoint endpoint = new Endpoint(name, socket.name());
            End end = before.computeIfAbsent(
                    socket.isPort() + socket.name(),
                    key -> new End(this, socket, known.workedEnds().contains(endpoint)));
            end.replug(
                    socket.peer() != null || socket.isPort()
                            ? socket
                            : new Socket(socket.name(), false, known.peers().get(endpoint), socket.speedBps()));
            ends.add(end);
        }
        return changed;
    }

    /**
     * A first-stage element sprays over all its links to the second stage, as a leaf does over its own. Only here is it known which links those are.
     */
    void findStalledTrunks() {
        long sprayedNs = 0;
        boolean firstStage = false;
        for (Link link : links) {
            Node other = link.across(this);
            End own = link.endAt(this);
            firstStage |= other != null && other.isLeaf() && other.isMonitored();
            if (other != null && !other.isLeaf() && own != null && !own.status().hasStatus()) {
                sprayedNs = Math.max(sprayedNs, own.status().aliveNs());
            }
        }
        for (int i = 0; firstStage && sprayedNs != 0 && i < links.size(); i++) {
            Node other = links.get(i).across(this);
            End own = links.get(i).endAt(this);
            boolean quiet =
                    own != null && own.status().isQuiet() && own.status().stillSinceNs() <= sprayedNs + periodNs() / 10;
            if (quiet
                    && own != null
                    && other != null
                    && !other.isLeaf()
                    && own.status().aliveNs() < sprayedNs) {
                own.stall();
            }
        }
    }
}
