package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.incidents.Incidents;
import io.fabrictwin.twin.links.ReceiverLinks;
import io.fabrictwin.twin.queues.FabricQueues;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Topology;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The third stage: the whole fabric's topology, capacity and incidents, from each device's summary. */
final class FabricStep implements Step {
    private final Scope scope;
    private final Inbox inbox;
    private final LearnedFabric fabric;
    private final Headroom.Tracker headroom = new Headroom.Tracker();
    private final Incidents incidents;
    private final FabricQueues queues;
    private final List<FabricAnalysis> analyses;

    FabricStep(Scope scope, FabricSettings settings, int partitions) {
        this.scope = scope;
        this.inbox = new Inbox(partitions);
        this.fabric = new LearnedFabric(settings.transport());
        this.incidents = new Incidents(scope);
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
        return fabric.topology();
    }

    private Results close(Window window, List<Letter> letters) {
        FabricWindow intake = learn(window, letters);
        incidents.judgeDevices(fabric, window);
        Topology topology = fabric.review();
        Results.Builder results = Twin.results(scope, window);
        List<Finding> findings = new ArrayList<>();
        queues.mix(window, Letter.about(Letter.Subject.QUEUES, letters), topology, results, findings::add);
        Map<String, Headroom> rooms = headroom.of(fabric, queues::burstDemandBps);
        fabric.nodes().forEach(node -> results.addDevices(Overview.of(node, rooms.get(node.name()))));
        analyses.forEach(analysis -> analysis.close(window, topology, results, findings::add));
        results.addAllIncidents(incidents.close(fabric, rooms, findings, window));
        return results.setOverview(Overview.of(fabric, results.getDevicesList(), incidents.open())
                        .mergeFrom(intake))
                .build();
    }

    /** Returns the counts of what the devices took in. */
    private FabricWindow learn(Window window, List<Letter> letters) {
        FabricWindow.Builder intake = FabricWindow.newBuilder();
        fabric.open(window);
        for (Note note : Letter.about(Letter.Subject.DEVICE, letters)) {
            ReceiverLinks.Joined joined = ReceiverLinks.Joined.read(note.body());
            fabric.update(note.from(), joined);
            intake.setValues(intake.getValues() + joined.report().values());
            intake.setLateFrames(intake.getLateFrames() + joined.report().lateFrames());
        }
        for (Note note : Letter.about(Letter.Subject.ERROR, letters)) {
            fabric.collectorSaid(note.from(), new String(note.body(), StandardCharsets.UTF_8));
        }
        Letter.about(Letter.Subject.REMOVED, letters).forEach(note -> fabric.forget(note.from()));
        fabric.join();
        return intake.build();
    }

    @Override
    public int waitingWindows() {
        return inbox.waitingWindows();
    }

    @Override
    public void save(Encoder out) {
        inbox.save(out);
        fabric.save(out);
        incidents.save(out);
        queues.save(out);
        analyses.forEach(analysis -> analysis.save(out));
    }

    @Override
    public void restore(Decoder in) {
        inbox.restore(in);
        fabric.restore(in);
        incidents.restore(in);
        queues.restore(in);
        analyses.forEach(analysis -> analysis.restore(in));
    }
}
