package io.fabrictwin.analytics.store.write;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.PendingRows;
import io.fabrictwin.analytics.store.schema.ResultTable;
import io.fabrictwin.analytics.store.schema.RollupTables;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the minute and hour tables up to date. A period is always computed again from the tier below, and replaces what
 * was there. A materialized view would count a repeated insert twice; this cannot.
 *
 * <p>Writers mark the minutes that they touched, in the store, so any process may do the work, and a crash loses none.
 */
public final class Rollups {
    private static final String MINUTES = "_minutes" + Schema.TABLE_SUFFIX;
    private static final String MARKS = "rollup_marks";

    /** A tier's periods, and how long the newest may stay behind while it is still growing. */
    public enum Step {
        MINUTE(60, 60),
        HOUR(3600, 600);

        private final int seconds;
        private final int patienceSeconds;

        Step(int seconds, int patienceSeconds) {
            this.seconds = seconds;
            this.patienceSeconds = patienceSeconds;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT) + "s";
        }
    }

    public record Period(Scope scope, Step step, long startS) {
        static Period minuteOf(Scope scope, long timeNs) {
            return new Period(scope, Step.MINUTE, timeNs / 60_000_000_000L * 60);
        }

        Period hour() {
            return new Period(scope, Step.HOUR, startS / 3600 * 3600);
        }
    }

    private record Marked(Period period, List<Long> ids, boolean due) {}

    private final ClickHouse server;
    private final Schema schema;

    public Rollups(ClickHouse server, Schema schema) {
        this.server = server;
        this.schema = schema;
    }

    public static void mark(ClickHouse server, Collection<Period> periods) {
        PendingRows marks = marks();
        periods.forEach(period -> add(marks, period, ThreadLocalRandom.current().nextLong(Long.MAX_VALUE), false));
        marks.insertInto(server);
    }

    public synchronized void rollUp(boolean growingPeriodsToo) {
        for (Step step : Step.values()) {
            Map<Period, List<Marked>> byHour = marked(step).stream()
                    .filter(marked -> marked.due() || growingPeriodsToo)
                    .collect(Collectors.groupingBy(
                            marked -> marked.period().hour(), LinkedHashMap::new, Collectors.toList()));
            byHour.forEach(this::compute);
        }
    }

    private List<Marked> marked(Step step) {
        return server.list(
                row -> new Marked(
                        new Period(new Scope(row.getString(1), row.getString(2)), step, row.getLong(3)),
                        row.<Number>getList(4).stream().map(Number::longValue).toList(),
                        row.getBoolean(5)),
                """
                SELECT fabric, run, toUnixTimestamp(period), groupArray(id),
                    period < max(period) OVER (PARTITION BY fabric, run) OR min(marked_at) <= now() - ?
                FROM rollup_marks WHERE tier = ? AND done = 0 GROUP BY fabric, run, period ORDER BY period""",
                step.patienceSeconds,
                step.label());
    }

    /** Takes periods of one step, in order, that lie within one hour. */
    private void compute(Period hour, List<Marked> periods) {
        Period first = periods.get(0).period();
        Step step = first.step();
        long endS = periods.get(periods.size() - 1).period().startS() + step.seconds;
        boolean replicated = schema.isReplicated();
        for (String table : schema.tableNames()) {
            if (table.endsWith(MINUTES)) {
                String subject = table.substring(0, table.length() - MINUTES.length());
                if (replicated) {
                    // Another replica may have taken the rows that a mark stands for.
                    String source = step == Step.MINUTE ? windowsTable(subject) : table;
                    server.execute("SYSTEM SYNC REPLICA " + source + " LIGHTWEIGHT");
                }
                server.execute(statement(subject, step), first.scope(), first.startS(), endS);
            }
        }
        if (step == Step.MINUTE) {
            mark(server, List.of(hour));
        }
        PendingRows done = marks();
        periods.forEach(marked -> marked.ids().forEach(id -> add(done, marked.period(), id, true)));
        done.insertInto(server);
    }

    private static String windowsTable(String subject) {
        return switch (subject) {
            case "forecast" -> ResultTable.FORECASTS.table();
            case "link", "port", "voq" -> subject + "_columns" + Schema.TABLE_SUFFIX;
            default -> subject + "_windows" + Schema.TABLE_SUFFIX;
        };
    }

    /** Every tier of a subject has the same columns. A column's suffix says how it merges, and one with none is a key. */
    private String statement(String subject, Step step) {
        String target = subject + "_" + step.label() + Schema.TABLE_SUFFIX;
        Set<String> columns = schema.columns(target).keySet();
        return "INSERT INTO " + target + " (" + String.join(", ", columns) + ") SELECT "
                + columns.stream().map(column -> merged(column, step)).collect(Collectors.joining(", "))
                + " FROM " + subject + (step == Step.MINUTE ? "_steps" : "_minutes")
                + " WHERE ? AND time >= toDateTime(?, 'UTC') AND time < toDateTime(?, 'UTC') GROUP BY ALL"
                // The time is part of every key, so rows of other minutes may be dropped before FINAL compares them.
                + " SETTINGS insert_deduplicate = 0, optimize_on_insert = 0, optimize_move_to_prewhere_if_final = 1,"
                + " use_skip_indexes_if_final_exact_mode = 0";
    }

    private static String merged(String column, Step step) {
        return column.equals("time")
                ? "toStartOfInterval(time, INTERVAL " + step.seconds + " SECOND)"
                : Objects.requireNonNullElse(RollupTables.merged(column), column);
    }

    private static PendingRows marks() {
        return PendingRows.of(MARKS, Stream.of("tier", "period", "id", "done"));
    }

    private static void add(PendingRows marks, Period period, long id, boolean done) {
        marks.rows()
                .scope(period.scope())
                .text(period.step().label())
                .int32((int) period.startS())
                .int64(id)
                .int8(done ? 1 : 0);
    }
}
