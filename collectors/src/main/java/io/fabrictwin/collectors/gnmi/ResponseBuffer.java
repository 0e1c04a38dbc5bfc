package io.fabrictwin.collectors.gnmi;

import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Hands a stream's responses over undecoded, each in the same array, which is valid until the next one is read. */
final class ResponseBuffer implements MethodDescriptor.Marshaller<ResponseBuffer> {
    /** How many responses are asked of gRPC at a time. They are mapped on its own thread, so none wait in memory. */
    static final int BATCH = 1024;

    private static final int USUAL_BYTES = 4096;
    private static final int KEPT_BYTES = 1 << 20;

    private byte[] bytes = new byte[USUAL_BYTES];
    private int length;

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    @Override
    public ResponseBuffer parse(InputStream in) {
        try {
            if (!(in instanceof KnownLength)) {
                bytes = in.readAllBytes();
                length = bytes.length;
                return this;
            }
            length = in.available();
            if (length > bytes.length || bytes.length > KEPT_BYTES) {
                bytes = new byte[Math.max(length, USUAL_BYTES)];
            }
            length = in.readNBytes(bytes, 0, length);
            return this;
        } catch (IOException e) {
            throw Status.INTERNAL.withCause(e).asRuntimeException();
        }
    }

    @Override
    public InputStream stream(ResponseBuffer response) {
        return new ByteArrayInputStream(response.bytes, 0, response.length);
    }
}
