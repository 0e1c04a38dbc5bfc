package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.sampling.Sampler;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Reads one device, with the flaws that the scenario gives its telemetry. Each reader has watermarks of its own. */
public final class DeviceReader implements AutoCloseable {
    static final String COLLECTOR = "emulator";

    private final LiveFabric fabric;
    private final Device device;
    private final Sampler sampler;
    private final Watermarks peaks;

    DeviceReader(LiveFabric fabric, Device device, Sampler sampler) {
        this.fabric = fabric;
        this.device = device;
        this.sampler = sampler;
        device.update();
        peaks = device.openWatermarks();
    }

    /** One frame, however large; null where the device does not answer or the sample is lost. */
    public @Nullable Frame readWhole() {
        List<Frame> frames = read(false);
        return frames.isEmpty() ? null : frames.get(0);
    }

    /** Frames of a size that Kafka takes. */
    List<Frame> readSplit() {
        return read(true);
    }

    long sampleTimeNs(long sample) {
        return sampler.timeNs(sample);
    }

    @Override
    public void close() {
        device.closeWatermarks(peaks);
    }

    private List<Frame> read(boolean split) {
        if (device.reachability() != Reachability.ANSWERING) {
            return List.of();
        }
        device.update();
        long timeNs = fabric.epochNs() + fabric.nowNs();
        Output output = new Output(new FrameBuilder(device.name()), new ArrayList<>(1), timeNs, split);
        device.writeSystem(fabric.epochNs(), output.builder());
        write(device.links.count(), row -> device.links.write(row, timeNs, output.builder()), output);
        write(device.ports.count(), row -> device.ports.write(row, timeNs, peaks, output.builder()), output);
        if (device.latencies != null) {
            device.latencies.write(timeNs, peaks, output.builder());
        }
        device.optics.write(timeNs, output.builder());
        write(device.voqs.count(), row -> device.voqs.write(row, timeNs, peaks, output.builder()), output);
        flush(output);
        return output.frames();
    }

    private void write(int rows, IntConsumer writeRow, Output output) {
        for (int row = 0; row < rows; row++) {
            if (output.split() && output.builder().isFull()) {
                flush(output);
            }
            writeRow.accept(row);
        }
    }

    private void flush(Output output) {
        Frame frame = sampler.degrade(output.builder().build(COLLECTOR, output.timeNs()));
        if (frame != null) {
            output.frames().add(frame);
        }
    }

    private record Output(FrameBuilder builder, List<Frame> frames, long timeNs, boolean split) {}
}
