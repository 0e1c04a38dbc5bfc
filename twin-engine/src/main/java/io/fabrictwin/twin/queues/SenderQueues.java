package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.function.BiConsumer;

/** In the first stage: one device's traffic, summarised for each device that receives it. */
public final class SenderQueues {

    public SenderQueues(FabricSettings settings) {}

    /** Called for each window in which the device reported. Posts at most one note to a device, itself included. */
    public void summarise(DeviceView view, BiConsumer<String, byte[]> post) {}

    public void save(Encoder out) {}

    public void restore(Decoder in) {}
}
