package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.queues.FabricQueues;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Topology;
import java.util.ArrayList;
import java.util.List;

/** The third stage: the whole fabric's topology, capacity and incidents, from each device's summary. */
final class FabricStep implements Step {
    private final Scope scope;
    private final Inbox inbox;
    private final FabricQueues queues;
    private final List<FabricAnalysis> analyses;

    FabricStep(Scope scope, FabricSettings settings, int partitions) {
        this.scope = scope;
        this.inbox = new Inbox(partitions);
        this.queues = new FabricQueues(settings);
        this.analyses = Analyses.all(settings);
    }

    @Override
    public int accept(byte[] record, Stage.Output output) {
        int closed = inbox.accept(record, (window, letters) -> output.results(close(window, letters)));
        if (inbox.hasFinished()) {
            output.finished();
        }
        return closed;
    }

    Topology topology() {
        return Topology.EMPTY;
    }

    private Results close(Window window, List<Letter> letters) {
        Results.Builder results = Twin.results(scope, window);
        List<Finding> findings = new ArrayList<>();
        queues.mix(window, Letter.about(Letter.Subject.QUEUES, letters), topology(), results, findings::add);
        analyses.forEach(analysis -> analysis.close(window, topology(), results, findings::add));
        return results.build();
    }

    @Override
    public void save(Encoder out) {
        inbox.save(out);
        queues.save(out);
        analyses.forEach(analysis -> analysis.save(out));
    }

    @Override
    public void restore(Decoder in) {
        inbox.restore(in);
        queues.restore(in);
        analyses.forEach(analysis -> analysis.restore(in));
    }
}
