package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All three stages in the caller's thread: telemetry in, results out. It saves no state. Not thread-safe. */
public final class Twin {
    private static final int RESULTS_VERSION = 1;

    private final List<DeviceStep> devices = new ArrayList<>();
    private final FabricStep fabric;
    private final Stage.Output toReceivers;

    public Twin(Scope scope, FabricSettings settings, Consumer<Results> results) {
        this(scope, settings, 1, results);
    }

    /** The results are the same for any count of partitions, but for the order of the devices within a window. */
    public Twin(Scope scope, FabricSettings settings, int partitions, Consumer<Results> results) {
        List<ReceiverStep> receivers = new ArrayList<>();
        for (int partition = 0; partition < partitions; partition++) {
            devices.add(new DeviceStep(settings, partition, partitions));
            receivers.add(new ReceiverStep(scope, settings, partition, partitions));
        }
        fabric = new FabricStep(scope, settings, partitions);
        toReceivers = new Handover(receivers, new Handover(List.of(fabric), null, results), results);
    }

    /** Results come out before this returns, for each window that the record closes. */
    public void accept(Telemetry record) {
        if (record instanceof Frame frame) {
            stepOf(frame.device()).accept(record, toReceivers);
        } else if (record instanceof TargetStatus status) {
            stepOf(status.device()).accept(record, toReceivers);
        } else {
            devices.forEach(step -> step.accept(record, toReceivers));
        }
    }

    /** The fabric as of the last closed window. */
    public Topology topology() {
        return fabric.topology();
    }

    private DeviceStep stepOf(String device) {
        return devices.get(Stage.partitionOf(device, devices.size()));
    }

    static Results.Builder results(Scope scope, Window window) {
        return Results.newBuilder()
                .setVersion(RESULTS_VERSION)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setWindowEndNs(window.endNs())
                .setWindowNs(window.lengthNs());
    }

    private record Handover(List<? extends Step> steps, Stage.@Nullable Output next, Consumer<Results> sink)
            implements Stage.Output {
        @Override
        public void send(int partition, byte[] record) {
            steps.get(partition).accept(record, next == null ? this : next);
        }

        @Override
        public void results(Results results) {
            sink.accept(results);
        }

        @Override
        public void finished() {}
    }
}
