package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.collectors.snmp.Walker.Cell;
import io.fabrictwin.collectors.snmp.Walker.Column;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snmp4j.smi.Counter32;
import org.snmp4j.smi.OID;

/**
 * Applies a profile's rules to walked columns. It remembers which rule serves each series, so that a column that fails
 * once is not replaced by another with different numbers, and so that unused columns need not be walked.
 */
final class ColumnReader {
    /** One metric of a port, a link or the device. */
    record Series(Kind kind, String name, Metric metric) {}

    /** A value, which is {@code narrow} where it came from 32-bit counters. */
    record Reading(Series series, long value, long timeNs, boolean narrow) {}

    private final List<ColumnRule> rules;
    private final Tally tally;
    private final Map<Series, Integer> ruleOf = new HashMap<>();

    ColumnReader(List<ColumnRule> rules, Tally tally) {
        this.rules = rules;
        this.tally = tally;
    }

    List<ColumnRule> rules() {
        return rules;
    }

    List<ColumnRule> rulesInUse() {
        return ruleOf.values().stream().distinct().sorted().map(rules::get).toList();
    }

    void forget(Survey.Port gone) {
        Metric.ALL.forEach(metric -> ruleOf.remove(new Series(gone.kind(), gone.name(), metric)));
    }

    List<Reading> read(Map<OID, Column> columns, Survey survey) {
        List<Reading> readings = new ArrayList<>();
        Set<Metric> partial = new HashSet<>();
        Map<OID, Set<OID>> taken = new HashMap<>();
        for (int at = 0; at < rules.size(); at++) {
            ColumnRule rule = rules.get(at);
            Column column = columns.get(rule.oid());
            if (column == null) {
                continue;
            }
            Set<OID> takenRows = taken.computeIfAbsent(rule.oid(), unused -> new HashSet<>());
            for (Reading reading : apply(rule, column, survey, takenRows)) {
                Integer serving = ruleOf.get(reading.series());
                if (serving == null ? !partial.contains(rule.metric()) : at <= serving) {
                    ruleOf.put(reading.series(), at);
                    readings.add(reading);
                }
            }
            if (column.problem() != null) {
                partial.add(rule.metric());
            }
        }
        columns.forEach((oid, column) -> {
            int left = column.rows().size() - taken.getOrDefault(oid, Set.of()).size();
            if (left > 0) {
                tally.unmapped(oid + ", rows of other interfaces or indexes");
                tally.unmapped(left - 1L);
            }
        });
        return readings;
    }

    private List<Reading> apply(ColumnRule rule, Column column, Survey survey, Set<OID> takenRows) {
        // A sum with a row missing would look like a reset, and then like a burst.
        if (rule.sums() && column.problem() != null) {
            return List.of();
        }
        Map<Series, Reading> sums = new LinkedHashMap<>();
        Set<Series> spoilt = new HashSet<>();
        column.rows().forEach((index, cell) -> {
            Integer owner = rule.owner(index);
            Survey.Port found = owner == null ? null : survey.ports().get(owner);
            Series series;
            if (owner != null && owner == ColumnRule.DEVICE) {
                series = new Series(Kind.DEVICE, "", rule.metric());
            } else if (found != null && rule.metric().appliesTo(found.kind())) {
                series = new Series(found.kind(), found.name(), rule.metric());
            } else {
                return;
            }
            takenRows.add(index);
            Long number = Variables.number(cell.value());
            if (number == null) {
                tally.bad(rule.oid() + "." + index + " holds " + cell.value().getSyntaxString() + ", not a count");
                spoilt.add(series);
            } else if (!rule.missingWhen().contains(number)) {
                sums.merge(series, reading(rule, series, cell, number), ColumnReader::sum);
            }
        });
        sums.keySet().removeAll(spoilt);
        return List.copyOf(sums.values());
    }

    private static Reading reading(ColumnRule rule, Series series, Cell cell, long number) {
        Metric.Type type = rule.metric().type();
        long value = type != Metric.Type.FLAG
                ? number * rule.scale()
                : rule.trueWhen().contains(number) ? 1 : 0;
        boolean narrow = type == Metric.Type.COUNTER && cell.value() instanceof Counter32 && rule.scale() == 1;
        return new Reading(series, value, cell.timeNs(), narrow);
    }

    private static Reading sum(Reading first, Reading next) {
        return new Reading(
                first.series(), first.value() + next.value(), first.timeNs(), first.narrow() && next.narrow());
    }
}
