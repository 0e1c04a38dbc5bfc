package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.twin.links.DeviceReport;
import io.fabrictwin.twin.links.DeviceReport.Socket;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A device as the third stage knows it: one that reports, or one that is only named as a peer. */
public final class Node {
    /** A device is silent after this many of its periods, so that two lost samples raise nothing. */
    private static final double SILENT_PERIODS = 3.5;
    /** Until a device has reported twice, its period may be as long as this. */
    private static final long LONGEST_PERIOD_NS = 60_000_000_000L;

    private final String name;
    private final List<Link> links = new ArrayList<>();
    private final List<Link> ports = new ArrayList<>();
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
    private boolean down;
    private boolean lacksVoqBytes;

    private Window window = new Window(0, 0);
    private long firstArrivalNs;
    private long silentForNs;

    Node(String name) {
        this.name = name;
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
        return reportedNow() && silentForNs > SILENT_PERIODS * periodNs();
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
        return isMonitored() && periodsAwaited() > SILENT_PERIODS;
    }

    /** Whether a monitored device's last report is recent enough to be believed. */
    public boolean isReporting() {
        return isMonitored() && !isSilent();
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
        return down;
    }

    /** When it last came back from being down; 0 where it never has. */
    public long returnedNs() {
        return returnedNs;
    }

    public void setDown(boolean next) {
        if (down && !next) {
            returnedNs = window.endNs();
            expectedFromNs = window.endNs();
        }
        down = next;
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
    boolean update(ReceiverLinks.Joined joined) {
        DeviceReport report = joined.report();
        boolean changed = !isMonitored() || saidRole != report.role();
        silentForNs = isMonitored() ? report.firstArrivalNs() - arrivalNs : 0;
        saidRole = report.role();
        lastError = "";
        collector = report.collector();
        firstArrivalNs = report.firstArrivalNs();
        arrivalNs = report.arrivalNs();
        ownPeriodNs = report.periodNs();
        restartedNs = report.restarted() ? arrivalNs : restartedNs;
        meanBps = report.meanBps();
        lacksVoqBytes = report.lacksVoqBytes();
        if (!report.layout().isEmpty() || report.ends().isEmpty()) {
            changed |= replug(report.layout());
        }
        for (int i = 0; i < ends.size() && ends.size() == report.ends().size(); i++) {
            Socket socket = ends.get(i).socket();
            ends.get(i)
                    .update(
                            report.ends().get(i),
                            socket.isPort() ? null : joined.losses().get(socket.name()));
        }
        return changed;
    }

    private boolean replug(List<Socket> layout) {
        if (layout.equals(ends.stream().map(End::socket).toList())) {
            return false;
        }
        Map<String, End> known = new HashMap<>();
        ends.forEach(end -> known.put(end.socket().isPort() + end.socket().name(), end));
        ends = new ArrayList<>();
        for (Socket socket : layout) {
            End end = known.computeIfAbsent(socket.isPort() + socket.name(), key -> new End(this, socket));
            end.replug(socket);
            ends.add(end);
        }
        return true;
    }

    /**
     * A first-stage element sprays over all its links to the second stage, as a leaf does over its own. Only here is it
     * known which links those are.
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

    void save(Encoder out) {
        out.text(saidRole == null ? "" : saidRole.label())
                .text(collector)
                .text(lastError)
                .number(arrivalNs);
        out.number(ownPeriodNs)
                .number(restartedNs)
                .number(expectedFromNs)
                .number(returnedNs)
                .real(meanBps);
        out.flag(down).list(ends, End::save).flag(lacksVoqBytes);
    }

    static Node read(String name, Decoder in) {
        Node node = new Node(name);
        node.saidRole = Role.byLabel(in.text());
        node.collector = in.text();
        node.lastError = in.text();
        node.arrivalNs = in.number();
        node.ownPeriodNs = in.number();
        node.restartedNs = in.number();
        node.expectedFromNs = in.number();
        node.returnedNs = in.number();
        node.meanBps = in.real();
        node.down = in.flag();
        node.ends = in.list(from -> End.read(node, from));
        node.lacksVoqBytes = in.isAtLeast(2) && in.flag();
        return node;
    }
}
