package io.fabrictwin.twin.links;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Why an end that is up counts as degraded.
 *
 * @param cellsLost since it began; NaN where that is not known
 */
public record Decay(long sinceNs, String evidence, double cellsLost) {

    public static void write(@Nullable Decay decay, Encoder out) {
        out.flag(decay != null);
        if (decay != null) {
            out.number(decay.sinceNs).text(decay.evidence).real(decay.cellsLost);
        }
    }

    public static @Nullable Decay read(Decoder in) {
        return in.flag() ? new Decay(in.number(), in.text(), in.real()) : null;
    }
}
