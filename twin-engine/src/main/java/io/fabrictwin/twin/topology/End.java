package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.twin.links.Degradation;
import io.fabrictwin.twin.links.DeviceReport.Socket;
import io.fabrictwin.twin.links.EndState;
import io.fabrictwin.twin.links.EndStatus;
import io.fabrictwin.twin.links.TrafficHistory;
import org.jspecify.annotations.Nullable;

/** A port, or one end of a link, as its device last reported it. */
public final class End {
    private final Node node;
    private final boolean workedBefore;
    private final TrafficHistory traffic = new TrafficHistory();
    private Socket socket;
    private EndStatus status = EndStatus.UNSEEN;
    private @Nullable Degradation loss;
    private long fellNs;

    End(Node node, Socket socket, boolean workedBefore) {
        this.workedBefore = workedBefore;
        this.node = node;
        this.socket = socket;
    }

    public Node node() {
        return node;
    }

    public Endpoint endpoint() {
        return new Endpoint(node.name(), socket.name());
    }

    /** Empty for a link. */
    public TrafficHistory traffic() {
        return traffic;
    }

    public EndStatus status() {
        return status;
    }

    /** What this window showed: its errors, or else the cells that it loses silently. */
    public @Nullable Degradation decay() {
        return !node.reportedNow() ? null : status.decay() != null ? status.decay() : loss;
    }

    /** When it last reported having gone down; 0 where it never has. */
    public long fellNs() {
        return fellNs;
    }

    /** How often it went down in this window, by its own count where it keeps one. */
    public int falls() {
        return !node.reportedNow() ? 0 : status.flaps() >= 0 ? status.flaps() : status.falls();
    }

    /** Whether it was up in its device's last sample, and carried traffic if that is all there is to go by. */
    public boolean isWorking() {
        return status.state() == EndState.UP && !status.isQuiet();
    }

    /** Whether this twin or an earlier one has seen it up. */
    public boolean hasWorked() {
        return workedBefore || status.hasWorked();
    }

    Socket socket() {
        return socket;
    }

    void replug(Socket next) {
        socket = next;
    }

    void update(EndStatus next, @Nullable Degradation nextLoss) {
        status = next;
        loss = nextLoss;
        if (falls() > 0) {
            fellNs = node.arrivalNs();
        }
    }

    void stall() {
        status = status.stalled();
    }
}
