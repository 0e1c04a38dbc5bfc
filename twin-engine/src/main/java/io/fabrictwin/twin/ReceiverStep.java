package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Retention;
import io.fabrictwin.twin.time.Window;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The second stage: for each device, joins what it counted with what its senders did. */
final class ReceiverStep implements Step {
    private final Scope scope;
    private final FabricSettings settings;
    private final int partition;
    private final Inbox inbox;
    private final Map<String, Receiver> receivers = new TreeMap<>();

    ReceiverStep(Scope scope, FabricSettings settings, int partition, int partitions) {
        this.scope = scope;
        this.settings = settings;
        this.partition = partition;
        this.inbox = new Inbox(partitions);
    }

    @Override
    public int accept(byte[] record, Stage.Output output) {
        int closed = inbox.accept(record, (window, letters) -> close(window, letters, output));
        if (inbox.hasFinished()) {
            new Outbox(partition, 1, Outbox.FINISHED, output).close();
            output.finished();
        }
        return closed;
    }

    private void close(Window window, List<Letter> letters, Stage.Output output) {
        Outbox outbox = new Outbox(partition, 1, window, output);
        for (int from = 0, to = 0; from < letters.size(); from = to) {
            String name = letters.get(from).to();
            while (to < letters.size() && letters.get(to).to().equals(name)) {
                to++;
            }
            List<Letter> own = letters.subList(from, to);
            Results.Builder results = Twin.results(scope, window).setDevice(name);
            receivers
                    .computeIfAbsent(name, device -> new Receiver(device, settings))
                    .close(window, own, results, outbox);
            if (results.getLinksCount()
                            + results.getPortsCount()
                            + results.getVoqsCount()
                            + results.getLatenciesCount()
                            + results.getForecastsCount()
                    > 0) {
                output.results(results.build());
            }
            if (!Letter.about(Letter.Subject.REMOVED, own).isEmpty()) {
                receivers.remove(name);
                outbox.post(name, "", Letter.Subject.REMOVED, new byte[0]);
            }
        }
        if (Retention.isDue(window)) {
            receivers.values().removeIf(receiver -> Retention.hasExpired(receiver.heardNs(), window));
        }
        outbox.close();
    }

    @Override
    public int waitingWindows() {
        return inbox.waitingWindows();
    }

    @Override
    public void save(Encoder out) {
        inbox.save(out);
        out.map(receivers, Receiver::save);
    }

    @Override
    public void restore(Decoder in) {
        inbox.restore(in);
        in.map(receivers, (name, from) -> new Receiver(name, settings).restore(from));
    }
}
