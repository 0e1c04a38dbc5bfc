package io.fabrictwin.twin.latency;

import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.bursts.WaitCurve;
import java.util.List;

/** One of the three numbers of an estimate. */
public enum EstimateBound {
    VALUE,
    LOW,
    HIGH;

    public static final List<EstimateBound> ALL = List.of(values());

    @SuppressWarnings("EnumOrdinal") // Indexes arrays that live for one window.
    public int index() {
        return ordinal();
    }

    public WaitCurve of(WaitBand band) {
        return switch (this) {
            case VALUE -> band.value();
            case LOW -> band.low();
            case HIGH -> band.high();
        };
    }
}
