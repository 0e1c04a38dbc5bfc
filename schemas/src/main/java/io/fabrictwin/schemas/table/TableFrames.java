package io.fabrictwin.schemas.table;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.InputFile;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.timeline.ImpliedTime;
import io.fabrictwin.schemas.timeline.StampedFrames;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers a table's rows into frames: one for each device in a run of rows with the same time. */
final class TableFrames implements StampedFrames {
    private static final int MAX_GATHERED_VALUES = 1 << 18;
    private static final int MAX_EXAMPLES = 5;

    private record Gathering(FrameBuilder builder, long line) {}

    private record Gathered(Frame frame, long line) {}

    private final InputFile input;
    private final Rows rows;
    private final Stamps stamps = new Stamps();
    private final Map<String, Gathering> gathering = new LinkedHashMap<>();
    private final Queue<Gathered> ready = new ArrayDeque<>();
    private final Set<String> unknownMetrics = new TreeSet<>();
    private final SpreadsheetRounding rounding = new SpreadsheetRounding();
    private final RecentValues recent = new RecentValues();

    private @Nullable String timeText;
    private long timeNs;
    private int gatheredValues;
    private long line;
    private long unknownValues;
    private long missingValues;
    private boolean endsInDoubt;

    TableFrames(InputFile input, Header header) throws IOException {
        this.input = input;
        this.rows = new Rows(input, header);
    }

    @Override
    public @Nullable Frame next() throws IOException {
        while (ready.isEmpty() && rows.next()) {
            if (rows.mayBeCut() && !isSurelyWhole()) {
                endsInDoubt = true;
                finishFrames();
                if (!followsItsSeries()) {
                    throw rows.error("the last row has no line end, so the file may be cut short;"
                            + " copy it again, or add a line end if it is whole");
                }
            }
            try {
                takeRow();
            } catch (BadInputException e) {
                throw rows.error(String.valueOf(e.getMessage()));
            }
        }
        if (ready.isEmpty()) {
            finishFrames();
        }
        Gathered first = ready.poll();
        if (first == null) {
            return null;
        }
        line = first.line();
        return first.frame();
    }

    private boolean isSurelyWhole() {
        Metric metric = metric(rows.cell(Rows.METRIC));
        boolean fewWords = metric != null && (metric == Metric.ROLE || metric.type() == Metric.Type.FLAG);
        return rows.endsSafely() || (fewWords && rows.endsWith(Rows.VALUE) && !Values.isMissing(rows.cell(Rows.VALUE)));
    }

    /** A number that has lost a digit is a tenth of itself, so a counter that has not fallen is most likely whole. */
    private boolean followsItsSeries() {
        Kind kind = Kind.byLabel(rows.cell(Rows.KIND).toLowerCase(Locale.ROOT));
        Metric metric = metric(rows.cell(Rows.METRIC));
        String value = rows.cell(Rows.VALUE);
        if (kind == null || metric == null || !rows.endsWith(Rows.VALUE) || !value.matches("\\d{1,20}")) {
            return false;
        }
        Long before = recent.lastValue(rows.cell(Rows.DEVICE), kind, rows.cell(Rows.NAME), metric);
        if (before == null) {
            return false;
        }
        int order = new BigInteger(value).compareTo(new BigInteger(Long.toUnsignedString(before)));
        return order == 0 || (order > 0 && (metric.type() == Metric.Type.COUNTER || metric == Metric.UPTIME_S));
    }

    private void takeRow() {
        String time = rows.cell(Rows.TIME);
        if (!time.equals(timeText)) {
            long parsedNs = stamps.parse(time);
            if (parsedNs != timeNs) {
                finishFrames();
            }
            timeText = time;
            timeNs = parsedNs;
        }
        Kind kind = kind(rows.cell(Rows.KIND));
        Metric metric = metric(rows.cell(Rows.METRIC));
        String value = rows.cell(Rows.VALUE);
        if (metric == null || !metric.appliesTo(kind)) {
            unknownValues++;
            if (unknownMetrics.size() < MAX_EXAMPLES) {
                unknownMetrics.add(kind.label() + " " + Text.quote(rows.cell(Rows.METRIC)));
            }
        } else if (Values.isMissing(value)) {
            missingValues++;
        } else {
            put(kind, metric, value);
        }
    }

    private void put(Kind kind, Metric metric, String value) {
        String device = label("device", rows.cell(Rows.DEVICE));
        String name = kind == Kind.DEVICE ? "" : label("name", rows.cell(Rows.NAME));
        if (kind == Kind.VOQ && name.indexOf('|') >= name.lastIndexOf('|') - 1 && VoqName.parse(name) == null) {
            throw new BadInputException("the VOQ " + Text.quote(name) + " is not of the form device|port|class");
        }
        Gathering frame = gathering.get(device);
        if (frame == null) {
            frame = new Gathering(new FrameBuilder(device), rows.line());
            gathering.put(device, frame);
        }
        if (metric.type() == Metric.Type.TEXT) {
            frame.builder().put(kind, name, timeNs, metric, Values.text(metric, label("value", value)));
        } else {
            long number = Values.number(metric, value);
            if (metric.type() == Metric.Type.COUNTER) {
                rounding.note(number);
            }
            frame.builder().put(kind, name, timeNs, metric, number);
        }
        if (frame.builder().isFull() || ++gatheredValues == MAX_GATHERED_VALUES) {
            finishFrames();
        }
    }

    private void finishFrames() {
        for (Gathering frame : gathering.values()) {
            Frame built = frame.builder().build(ImpliedTime.COLLECTOR, timeNs);
            ready.add(new Gathered(built, frame.line()));
            recent.add(built);
        }
        gathering.clear();
        gatheredValues = 0;
    }

    private static String label(String column, String text) {
        if (text.isEmpty() || text.length() > Rows.MAX_CELL_CHARS) {
            throw new BadInputException("the " + column + " must have 1 to " + Rows.MAX_CELL_CHARS + " characters");
        }
        if (text.indexOf('\uFFFD') >= 0) {
            throw new BadInputException("the " + column + " " + Text.quote(text) + " is not UTF-8; save it as UTF-8");
        }
        return SampleTableWriter.unguard(text);
    }

    private static Kind kind(String text) {
        Kind kind = Kind.byLabel(text);
        if (kind == null) {
            kind = Kind.byLabel(text.toLowerCase(Locale.ROOT));
        }
        if (kind == null) {
            throw new BadInputException("the kind " + Text.quote(text) + " is not device, port, link or voq");
        }
        return kind;
    }

    private static @Nullable Metric metric(String text) {
        Metric metric = Metric.byLabel(text);
        return metric != null
                ? metric
                : Metric.byLabel(text.toLowerCase(Locale.ROOT).replace('-', '_').replace(' ', '_'));
    }

    @Override
    public String name() {
        return input.name();
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public double progress() {
        return input.progress();
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (unknownValues > 0) {
            warnings.add("rows left out for an unknown metric: " + unknownValues + ", such as "
                    + String.join(", ", unknownMetrics));
        }
        if (missingValues > 0) {
            warnings.add("rows left out for having no value: " + missingValues);
        }
        if (endsInDoubt) {
            warnings.add("the last row has no line end; its value looks whole, but the file may be cut short");
        }
        if (stamps.sawNoZone()) {
            warnings.add("times without a zone were read as UTC");
        }
        if (stamps.sawNoSeconds()) {
            warnings.add("times have no seconds; if a spreadsheet dropped them, rates are wrong");
        }
        if (rounding.isLikely()) {
            warnings.add("long counters stop at 15 digits, as a spreadsheet rounds them; their rates are rough");
        }
        return warnings.stream().map(warning -> name() + ": " + warning).toList();
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
