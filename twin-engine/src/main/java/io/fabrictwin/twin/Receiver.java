package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.forecast.Forecaster;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.queues.ReceiverQueues;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One device in the second stage: its links, the queues toward it, and the forecast of its latency. */
final class Receiver {
    private final String name;
    private final ReceiverLinks links;
    private final ReceiverQueues queues;
    private @Nullable Forecaster forecaster;
    private long heardNs;

    Receiver(String name, FabricSettings settings) {
        this.name = name;
        this.links = new ReceiverLinks(name, settings.transport());
        this.queues = new ReceiverQueues(name, settings);
    }

    /** Takes a window's letters, adds to the device's results, and posts its summaries to the third stage. */
    void close(Window window, List<Letter> letters, Results.Builder results, Outbox outbox) {
        heardNs = window.endNs();
        List<Note> own = Letter.about(Letter.Subject.DEVICE, letters);
        List<Note> fromPeers = Letter.about(Letter.Subject.LINKS, letters);
        post(Letter.Subject.DEVICE, links.join(window, own.isEmpty() ? null : own.get(0), fromPeers, results), outbox);
        List<Note> traffic = Letter.about(Letter.Subject.QUEUES, letters);
        if (!traffic.isEmpty()) {
            post(Letter.Subject.QUEUES, queues.mirror(window, traffic, results), outbox);
        }
        if (forecaster == null && results.getLatenciesCount() > 0) {
            forecaster = Forecaster.ofLeaf(name);
        }
        if (forecaster != null) {
            forecaster.close(window, results);
        }
        Letter.about(Letter.Subject.ERROR, letters).forEach(note -> post(Letter.Subject.ERROR, note.body(), outbox));
    }

    private void post(Letter.Subject subject, byte[] body, Outbox outbox) {
        if (body.length > 0) {
            outbox.post(name, "", subject, body);
        }
    }

    long heardNs() {
        return heardNs;
    }

    void save(Encoder out) {
        links.save(out);
        queues.save(out);
        out.number(heardNs).flag(forecaster != null);
        if (forecaster != null) {
            forecaster.save(out);
        }
    }

    Receiver restore(Decoder in) {
        links.restore(in);
        queues.restore(in);
        heardNs = in.number();
        if (in.flag()) {
            forecaster = Forecaster.ofLeaf(name);
            forecaster.restore(in);
        }
        return this;
    }
}
