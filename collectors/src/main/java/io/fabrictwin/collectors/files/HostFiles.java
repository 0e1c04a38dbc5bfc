package io.fabrictwin.collectors.files;

import io.fabrictwin.collectors.nccl.InspectorLog;
import io.fabrictwin.collectors.nccl.NcclTestsLog;
import io.fabrictwin.collectors.prometheus.PrometheusFile;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Tells apart the files that hosts write. */
public final class HostFiles {
    private static final int HEAD_BYTES = 1 << 20;

    private HostFiles() {}

    /** Returns null, having used nothing up, where the file is none of them. */
    public static @Nullable StampedFrames open(InputFile input) throws IOException {
        String head = input.headText(HEAD_BYTES);
        if (InspectorLog.recognises(head)) {
            return InspectorLog.read(input);
        }
        if (NcclTestsLog.recognises(head)) {
            return NcclTestsLog.read(input);
        }
        return PrometheusFile.recognises(head) ? PrometheusFile.read(input, head) : null;
    }
}
