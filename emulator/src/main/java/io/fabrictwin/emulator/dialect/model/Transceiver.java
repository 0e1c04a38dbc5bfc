package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.emulator.live.SoundOptic;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;

/** The optic in a port, and the FEC histogram of what it receives. A frame holds only the optics that have a fault. */
public record Transceiver(Row port) {
    /** RS(544,514) corrects up to 15 symbols. */
    public static final int FEC_BINS = 16;

    /** Each bin holds this share of the codewords of the one below it. */
    private static final double TAIL = 0.05;

    /** A level of a lane, from 1, or of {@link LaneName#WHOLE}; or a limit. */
    public double level(Metric metric, int lane) {
        Double limit = SoundOptic.LIMITS.get(metric);
        if (limit != null) {
            return limit;
        }
        String name = new LaneName(port.name(), lane).toString();
        for (Row dimmed : Row.all(port.frame(), Kind.OPTIC)) {
            if (dimmed.name().equals(name) && dimmed.value(metric) instanceof Double level) {
                return level;
            }
        }
        return metric == Metric.RX_POWER_DBM && !port.is(Metric.UP)
                ? FixedPoint.DARK_DBM
                : SoundOptic.level(metric, end(), lane, port.timeNs());
    }

    public String serial() {
        return SoundOptic.serial(end());
    }

    /** Those with no error are counted as one for each 640 bytes of traffic. */
    public long codewords(int symbols) {
        return symbols == 0
                ? port.number(Metric.IN_BYTES) / 640
                : (long) ((double) port.number(Metric.FEC_CORRECTED) * (1 - TAIL) * Math.pow(TAIL, symbols - 1));
    }

    private Endpoint end() {
        return new Endpoint(port.frame().device(), port.name());
    }
}
