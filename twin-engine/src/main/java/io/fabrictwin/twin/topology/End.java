package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.twin.links.Decay;
import io.fabrictwin.twin.links.DeviceReport.Socket;
import io.fabrictwin.twin.links.EndState;
import io.fabrictwin.twin.links.EndStatus;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import org.jspecify.annotations.Nullable;

/** A port, or one end of a link, as its device last reported it. */
public final class End {
    private final Node node;
    private Socket socket;
    private EndStatus status = EndStatus.UNSEEN;
    private @Nullable Decay loss;
    private long fellNs;

    End(Node node, Socket socket) {
        this.node = node;
        this.socket = socket;
    }

    public Node node() {
        return node;
    }

    public Endpoint endpoint() {
        return new Endpoint(node.name(), socket.name());
    }

    public EndStatus status() {
        return status;
    }

    /** Its rising errors, or else the cells that it loses silently. */
    public @Nullable Decay decay() {
        return status.decay() != null ? status.decay() : loss;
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

    Socket socket() {
        return socket;
    }

    void replug(Socket next) {
        socket = next;
    }

    void update(EndStatus next, @Nullable Decay nextLoss) {
        status = next;
        loss = nextLoss;
        if (falls() > 0) {
            fellNs = node.arrivalNs();
        }
    }

    void stall() {
        status = status.stalled();
    }

    void save(Encoder out) {
        socket.write(out);
        status.write(out, node.arrivalNs());
        Decay.write(loss, out);
        out.number(fellNs);
    }

    static End read(Node node, Decoder in) {
        End end = new End(node, Socket.read(in));
        end.status = EndStatus.read(in, node.arrivalNs());
        end.loss = Decay.read(in);
        end.fellNs = in.number();
        return end;
    }
}
