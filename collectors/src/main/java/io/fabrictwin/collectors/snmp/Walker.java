package io.fabrictwin.collectors.snmp;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.snmp4j.PDU;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.Variable;
import org.snmp4j.smi.VariableBinding;

/** Walks columns with GETBULK, a few side by side. A column that goes wrong is stopped, and the others go on.
 * SNMP4J's own walkers end the whole walk at {@code tooBig} or at one column's error, and cannot be paced. */
final class Walker {
    static final long DEADLINE_NS = 120_000_000_000L;

    private static final int SIDE_BY_SIDE = 4;

    /** A value, and when it arrived. */
    record Cell(Variable value, long timeNs) {}

    /** What was read of one column. */
    static final class Column {
        private final OID oid;
        private final Map<OID, Cell> rows = new LinkedHashMap<>();
        private OID last;
        private boolean ended;
        private @Nullable String problem;

        private Column(OID oid) {
            this.oid = oid;
            this.last = oid;
        }

        /** By their index, in the agent's order. */
        Map<OID, Cell> rows() {
            return rows;
        }

        /** Why only a part was read, or null where it is whole. */
        @Nullable
        String problem() {
            return problem;
        }

        private void stop(String reason) {
            ended = true;
            problem = "read only a part of " + oid + ": " + reason;
        }
    }

    /** The columns of one walk, by their OIDs. */
    record Table(Map<OID, Column> columns) {
        Column column(OID oid) {
            return Objects.requireNonNull(columns.get(oid));
        }

        @Nullable
        Variable value(OID column, OID index) {
            Cell cell = column(column).rows().get(index);
            return cell == null ? null : cell.value();
        }

        String text(OID column, OID index) {
            return Variables.text(value(column, index));
        }

        @Nullable
        Long number(OID column, OID index) {
            return Variables.number(value(column, index));
        }

        /** Why any of them was read only in part. */
        List<String> problems() {
            return columns.values().stream()
                    .map(Column::problem)
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    private final SnmpSettings settings;
    private final LongSupplier clockNs;
    /** Halved for good each time that the agent finds an answer too big. */
    private int valuesPerRequest;

    Walker(SnmpSettings settings, LongSupplier clockNs) {
        this.settings = settings;
        this.clockNs = clockNs;
        this.valuesPerRequest = settings.maxRepetitions();
    }

    Table walk(Agent agent, Collection<OID> oids) throws IOException {
        Map<OID, Column> columns = new LinkedHashMap<>();
        oids.forEach(oid -> columns.computeIfAbsent(oid, Column::new));
        List<Column> open = new ArrayList<>(columns.values());
        long deadlineNs = clockNs.getAsLong() + DEADLINE_NS;
        while (!open.isEmpty()) {
            if (clockNs.getAsLong() > deadlineNs) {
                open.forEach(column -> column.stop("the walk took over " + DEADLINE_NS / 1_000_000_000 + " s"));
                break;
            }
            step(agent, open.subList(0, Math.min(open.size(), Math.min(SIDE_BY_SIDE, valuesPerRequest))));
            open.removeIf(column -> column.ended);
        }
        return new Table(columns);
    }

    private void step(Agent agent, List<Column> asked) throws IOException {
        PDU answer = agent.getBulk(asked.stream().map(column -> column.last).toList(), valuesPerRequest / asked.size());
        long timeNs = clockNs.getAsLong();
        int status = answer.getErrorStatus();
        if (status == PDU.tooBig || (status == PDU.noError && answer.size() == 0)) {
            if (valuesPerRequest == 1) {
                asked.get(0).stop("even one value is too big for the agent");
            }
            valuesPerRequest = Math.max(1, valuesPerRequest / 2);
        } else if (status != PDU.noError) {
            asked.get(Math.floorMod(Math.max(1, answer.getErrorIndex()) - 1, asked.size()))
                    .stop("the agent says " + answer.getErrorStatusText());
        } else {
            // An answer may be shorter than was asked for. Only leaving the column ends it.
            for (int i = 0; i < answer.size(); i++) {
                take(asked.get(i % asked.size()), answer.get(i), timeNs);
            }
        }
    }

    private void take(Column column, VariableBinding binding, long timeNs) {
        OID oid = binding.getOid();
        if (column.ended) {
            return;
        }
        boolean inside = oid.size() > column.oid.size() && oid.startsWith(column.oid);
        boolean increasing = oid.compareTo(column.last) > 0;
        if (binding.isException() && !(inside && increasing)) {
            column.ended = true;
        } else if (!increasing && !(inside && settings.allowNonIncreasingOids())) {
            column.stop("its OIDs go backwards at " + oid + "; allow-nonincreasing-oids may help");
        } else if (!inside) {
            column.ended = true;
        } else if (column.rows.size() == settings.maxRows()) {
            column.stop("it has more than max-rows, " + settings.maxRows());
        } else if (column.rows.putIfAbsent(oid.subOID(column.oid.size()), new Cell(binding.getVariable(), timeNs))
                != null) {
            column.stop("its OIDs go round in a circle at " + oid);
        } else {
            column.last = oid;
        }
    }
}
