package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.queues.ReceiverQueues;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The second stage: for each device, joins what it counted with what its senders did. */
final class ReceiverStep implements Step {
    private final Scope scope;
    private final FabricSettings settings;
    private final int partition;
    private final Inbox inbox;
    private final Map<String, ReceiverQueues> receivers = new TreeMap<>();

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
        letters.stream()
                .collect(Collectors.groupingBy(Letter::to, TreeMap::new, Collectors.toList()))
                .forEach((name, own) -> {
                    Results.Builder results = Twin.results(scope, window).setDevice(name);
                    List<Note> queues = Letter.about(Letter.Subject.QUEUES, own);
                    byte[] summary = receivers
                            .computeIfAbsent(name, device -> new ReceiverQueues(device, settings))
                            .mirror(window, queues, results);
                    outbox.post(name, "", Letter.Subject.QUEUES, summary);
                    output.results(results.build());
                });
        outbox.close();
    }

    @Override
    public void save(Encoder out) {
        inbox.save(out);
        out.map(receivers, ReceiverQueues::save);
    }

    @Override
    public void restore(Decoder in) {
        inbox.restore(in);
        in.map(receivers, (name, from) -> {
            ReceiverQueues queues = new ReceiverQueues(name, settings);
            queues.restore(from);
            return queues;
        });
    }
}
