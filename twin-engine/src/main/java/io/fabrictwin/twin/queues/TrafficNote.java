package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.List;

/**
 * What one leaf tells one receiving leaf about a window.
 *
 * @param voqs its active VOQs toward the receiver
 * @param ports its own ports, in the note to itself alone
 */
record TrafficNote(long windowEndNs, SenderLoad load, List<VoqReading> voqs, List<PortReading> ports) {

    void write(Encoder out) {
        load.write(out.number(windowEndNs));
        out.list(voqs, VoqReading::write).list(ports, PortReading::write);
    }

    static TrafficNote read(Decoder in) {
        return new TrafficNote(in.number(), SenderLoad.read(in), in.list(VoqReading::read), in.list(PortReading::read));
    }
}
