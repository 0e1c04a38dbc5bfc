package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.DeviceView;
import java.util.List;
import java.util.Locale;

/** How much a leaf reports, from least to most. Stored by position: append only. */
enum Tier {
    LINKS("out_bytes of each port"),
    BYTES("out_bytes and peak_bytes of each VOQ"),
    VOQS("peak_bytes of each VOQ"),
    WATERMARKS("");

    static final List<Tier> ALL = List.of(values());

    private final String narrowWith;

    Tier(String narrowWith) {
        this.narrowWith = narrowWith;
    }

    static Tier of(DeviceView view) {
        if (view.voqs().has(Metric.PEAK_BYTES)) {
            return WATERMARKS;
        }
        if (view.voqs().has(Metric.OUT_BYTES) || view.voqs().has(Metric.DEPTH_BYTES)) {
            return VOQS;
        }
        return view.ports().has(Metric.OUT_BYTES) ? BYTES : LINKS;
    }

    boolean seesVoqs() {
        return compareTo(VOQS) >= 0;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The counter that leads to the next tier. */
    String narrowWith() {
        return narrowWith;
    }
}
