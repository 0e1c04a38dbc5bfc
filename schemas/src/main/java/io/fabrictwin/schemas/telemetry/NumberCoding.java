package io.fabrictwin.schemas.telemetry;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.BitSet;
import java.util.List;

/** Changes each number of a frame on its way into a message, or out of one. */
public interface NumberCoding {
    NumberCoding NONE = (device, kind, names) -> (metric, present, numbers) -> {};
    /** Is called once for each of a frame's tables, before its columns. */
    Table table(String device, Kind kind, List<String> names);
    /** The coding of one table. */
    interface Table {
        /** Changes in place the numbers of the rows that are present. */
        void apply(Metric metric, BitSet present, long[] numbers);
    }
}
