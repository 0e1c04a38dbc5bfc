package io.fabrictwin.twin.forecast;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.nio.ByteBuffer;

/** Saves and restores arrays whose lengths the state's version fixes. */
final class Floats {
    private Floats() {}

    static void save(Encoder out, float[]... arrays) {
        for (float[] array : arrays) {
            ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * array.length);
            bytes.asFloatBuffer().put(array);
            out.bytes(bytes.array());
        }
    }

    static void restore(Decoder in, float[]... arrays) {
        for (float[] array : arrays) {
            ByteBuffer.wrap(in.bytes()).asFloatBuffer().get(array);
        }
    }
}
