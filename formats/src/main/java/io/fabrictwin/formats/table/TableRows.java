package io.fabrictwin.formats.table;

import io.fabrictwin.formats.csv.CsvHeader;
import io.fabrictwin.formats.csv.CsvRows;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.formats.timeline.Timestamps;
import io.fabrictwin.schemas.catalogue.BinName;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A sample table's rows as samples, in the file's order. */
final class TableRows implements Sample.Source {
    static final List<String> COLUMNS = List.of("time", "device", "kind", "name", "metric", "value");

    private static final int TIME = 0;
    private static final int DEVICE = 1;
    private static final int KIND = 2;
    private static final int NAME = 3;
    private static final int METRIC = 4;
    private static final int VALUE = 5;
    private static final int MAX_EXAMPLES = 5;

    private final InputFile input;
    private final CsvRows rows;
    private final int remembered;
    private final Timestamps timestamps = new Timestamps(ZoneOffset.UTC);

    /** A table that is sorted by series gives each time again and again. */
    private final Map<String, Long> timesNs = new HashMap<>();

    private final Map<String, String> devices = new HashMap<>();
    private final Deque<Sample> recent = new ArrayDeque<>();
    private final Set<String> unknownMetrics = new TreeSet<>();
    private final SpreadsheetRounding rounding = new SpreadsheetRounding();
    private @Nullable String timeText;
    private long timeNs;
    private String deviceText = "";
    private String device = "";
    private long samples;
    private long recentBytes;
    private long unknownValues;
    private long missingValues;
    private boolean endsInDoubt;

    /** It remembers about {@code rememberedBytes} of the rows above. */
    TableRows(InputFile input, CsvRows rows, int rememberedBytes) {
        this.input = input;
        this.rows = rows;
        this.remembered = rememberedBytes;
    }

    @Override
    public @Nullable Sample next() {
        while (rows.next()) {
            Sample sample = rows.mayBeCut() && !isSurelyWhole() ? lastSample() : sample();
            if (sample != null) {
                remember(sample);
                return sample;
            }
        }
        return null;
    }

    List<String> warnings() {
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
        if (timestamps.sawNoZone()) {
            warnings.add("times without a zone were read as UTC");
        }
        if (timestamps.sawNoSeconds()) {
            warnings.add("times have no seconds; if a spreadsheet dropped them, rates are wrong");
        }
        if (rounding.isLikely()) {
            warnings.add("long counters stop at 15 digits, as a spreadsheet rounds them; their rates are rough");
        }
        return warnings;
    }

    /** Only the last row looks back, so rows far from the end are not kept. */
    private void remember(Sample sample) {
        if (!recent.isEmpty() || (samples++ % 1024 == 0 && input.bytesLeft() < remembered)) {
            recent.add(sample);
            for (recentBytes += sample.heapBytes(); recentBytes > remembered; ) {
                recentBytes -= recent.remove().heapBytes();
            }
        }
    }

    /** Null for a row that is left out. */
    private @Nullable Sample sample() {
        readTime();
        Kind kind = kind();
        Metric metric = metric();
        String value = rows.cell(VALUE);
        if (metric == null || !metric.appliesTo(kind)) {
            unknownValues++;
            if (unknownMetrics.size() < MAX_EXAMPLES) {
                unknownMetrics.add(kind.label() + " " + Text.quote(rows.cell(METRIC)));
            }
            return null;
        }
        if (Values.isMissing(value)) {
            missingValues++;
            return null;
        }
        readDevice();
        String name = kind == Kind.DEVICE || kind == Kind.HOST ? "" : rows.name(NAME);
        if (kind == Kind.VOQ && name.indexOf('|') >= name.lastIndexOf('|') - 1 && VoqName.parse(name) == null) {
            throw rows.error("the VOQ " + Text.quote(name) + " is not of the form device|port|class");
        }
        if (kind == Kind.BIN && BinName.parse(name) == null) {
            throw rows.error("the bin " + Text.quote(name) + " is not of the form port|class|upper edge in ns, or inf");
        }
        if (kind == Kind.FEC_BIN && LaneName.parse(name).number() == LaneName.WHOLE) {
            throw rows.error("the FEC bin " + Text.quote(name) + " is not of the form port|symbols corrected");
        }
        String text = metric.type() == Metric.Type.TEXT ? rows.name(VALUE) : null;
        try {
            long number = text == null ? Values.number(metric, value) : 0;
            if (metric.type() == Metric.Type.COUNTER) {
                rounding.note(number);
            }
            return new Sample(
                    timeNs,
                    device,
                    kind,
                    name,
                    metric,
                    number,
                    text == null ? null : Values.text(metric, text),
                    rows.line());
        } catch (BadInputException e) {
            throw rows.error(metric.label() + " " + e.getMessage());
        }
    }

    private void readTime() {
        String text = rows.cell(TIME);
        if (text.equals(timeText)) {
            return;
        }
        if (timesNs.size() > remembered >> 8) {
            timesNs.clear();
        }
        try {
            timeNs = timesNs.computeIfAbsent(text, timestamps::parse);
            timeText = text;
        } catch (BadInputException e) {
            throw rows.error(String.valueOf(e.getMessage()));
        }
    }

    private void readDevice() {
        String text = rows.cell(DEVICE);
        if (text.isEmpty() || !text.equals(deviceText)) {
            device = devices.computeIfAbsent(text, unused -> rows.name(DEVICE));
            deviceText = text;
            if (devices.size() > StampedFrames.MAX_DEVICES) {
                throw rows.error(StampedFrames.TOO_MANY_DEVICES);
            }
        }
    }

    private Kind kind() {
        String text = rows.cell(KIND);
        Kind kind = Kind.byLabel(text);
        if (kind == null) {
            kind = Kind.byLabel(CsvHeader.key(text));
        }
        if (kind == null) {
            throw rows.error("the kind " + Text.quote(text) + " is not one of "
                    + Arrays.stream(Kind.values()).map(Kind::label).collect(Collectors.joining(", ")));
        }
        return kind;
    }

    private @Nullable Metric metric() {
        String text = rows.cell(METRIC);
        Metric metric = Metric.byLabel(text);
        return metric != null
                ? metric
                : Metric.byLabel(text.toLowerCase(Locale.ROOT).replace('-', '_').replace(' ', '_'));
    }

    private boolean isSurelyWhole() {
        Metric metric = metric();
        boolean fewWords = metric != null && (metric == Metric.ROLE || metric.type() == Metric.Type.FLAG);
        return rows.endsSafely() || (fewWords && rows.endsWith(VALUE) && !Values.isMissing(rows.cell(VALUE)));
    }

    /** A last row with no line end is taken only where its value fits its series. */
    private Sample lastSample() {
        Sample last = rows.endsWith(VALUE) && rows.cell(VALUE).matches("\\d{1,20}") ? sample() : null;
        for (Iterator<Sample> above = recent.descendingIterator(); last != null && above.hasNext(); ) {
            Sample other = above.next();
            if (other.series().equals(last.series())) {
                if (hasAllDigits(last, other)) {
                    endsInDoubt = true;
                    return last;
                }
                break;
            }
        }
        throw rows.error("the last row has no line end, so the file may be cut short;"
                + " copy it again, or add a line end if it is whole");
    }

    /** A number that has lost a digit is a tenth of itself. */
    private static boolean hasAllDigits(Sample last, Sample other) {
        boolean rises = last.metric().type() == Metric.Type.COUNTER || last.metric() == Metric.UPTIME_S;
        if (last.text() != null || !rises) {
            return last.number() == other.number() && Objects.equals(last.text(), other.text());
        }
        long least = last.timeNs() < other.timeNs() ? other.number() >>> 1 : other.number();
        return Long.compareUnsigned(last.number(), least) >= 0;
    }
}
