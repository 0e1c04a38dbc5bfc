package io.fabrictwin.operations.page;

import io.fabrictwin.analytics.store.client.TimeRange;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** One figure over time, with its band and with spans marked behind it. A gap in the data is a gap in the line. Not thread-safe. */
public final class TimeChart {
    private static final double LEFT = 76;
    private static final double RIGHT = 890;
    private static final double TOP = 8;
    private static final double BOTTOM = 118;
    private static final int MOST_TICKS = 8;
    private static final long[] TICKS_S = {
        1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800, 604_800, 2_592_000,
        7_776_000
    };
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("MMM d|HH:mm|:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    record Tick(long at, String label) {}

    record Shade(long x, long width, Page.Tone shadeTone) {}

    /** In the coordinates of the template's picture. */
    record Drawing(String name, String line, String band, List<Shade> shades, List<Tick> times, List<Tick> levels) {}

    private record Level(long fromNs, long toNs, double value, double low, double high) {}

    private final String name;
    private final TimeRange range;
    private final DoubleFunction<String> unit;
    private final List<Level> levels = new ArrayList<>();
    private final List<Shade> shades = new ArrayList<>();

    public TimeChart(String name, TimeRange range, DoubleFunction<String> unit) {
        this.name = name;
        this.range = range;
        this.unit = unit;
    }

    /** A value that holds for a span. Give them in order. NaN is unknown, and an infinite bound reaches the edge. */
    public TimeChart add(long fromNs, long toNs, double value, double low, double high) {
        levels.add(new Level(fromNs, toNs, value, low, high));
        return this;
    }

    public TimeChart add(long fromNs, long toNs, double value) {
        return add(fromNs, toNs, value, Double.NaN, Double.NaN);
    }

    public TimeChart shade(long fromNs, long toNs, Page.Tone tone) {
        if (toNs >= range.fromNs() && fromNs <= range.toNs()) {
            shades.add(new Shade(x(fromNs), Math.max(2, x(toNs) - x(fromNs)), tone));
        }
        return this;
    }

    /** Nothing where no value is known. The axis holds zero and the values; a wider band is cut off. */
    Optional<Drawing> draw() {
        DoubleSummaryStatistics extent = levels.stream()
                .mapToDouble(Level::value)
                .filter(Double::isFinite)
                .summaryStatistics();
        if (extent.getCount() == 0) {
            levels.stream()
                    .flatMapToDouble(level -> DoubleStream.of(level.low(), level.high()))
                    .filter(Double::isFinite)
                    .forEach(extent);
        }
        if (extent.getCount() == 0) {
            return Optional.empty();
        }
        double gap = roundUp((Math.max(0, extent.getMax()) - Math.min(0, extent.getMin())) / 4);
        long least = (long) Math.floor(Math.min(0, extent.getMin()) / gap);
        long most = Math.max(least + 1, (long) Math.ceil(Math.max(0, extent.getMax()) / gap));
        ToLongFunction<Double> y = value ->
                Math.round(BOTTOM - (BOTTOM - TOP) * Math.max(0, Math.min(1, (value / gap - least) / (most - least))));
        StringBuilder line = new StringBuilder();
        StringBuilder band = new StringBuilder();
        long drawnToNs = Long.MIN_VALUE;
        for (Level level : levels) {
            if (Double.isFinite(level.value())) {
                line.append(level.fromNs() > drawnToNs ? "M" + x(level.fromNs()) + " " : "V")
                        .append(y.applyAsLong(level.value()));
                line.append('H').append(x(level.toNs()));
                drawnToNs = level.toNs();
            }
            if (level.low() < level.high()) {
                band.append(String.format(
                        Locale.ROOT,
                        "M%d %dH%dV%dH%1$dz",
                        x(level.fromNs()),
                        y.applyAsLong(level.low()),
                        x(level.toNs()),
                        y.applyAsLong(level.high())));
            }
        }
        return Optional.of(new Drawing(
                name,
                line.toString(),
                band.toString(),
                shades,
                times(),
                LongStream.rangeClosed(least, most)
                        .mapToObj(i -> new Tick(y.applyAsLong(i * gap), unit.apply(i * gap)))
                        .toList()));
    }

    /** The shortest round time of which at most so many fit in a range. */
    public static long roundStepS(TimeRange range, int most) {
        return Arrays.stream(TICKS_S)
                .filter(stepS -> (range.toNs() - range.fromNs()) / 1e9 <= (double) stepS * most)
                .findFirst()
                .orElse(TICKS_S[TICKS_S.length - 1]);
    }

    private List<Tick> times() {
        long stepS = roundStepS(range, MOST_TICKS);
        long stepNs = stepS * 1_000_000_000L;
        List<Tick> ticks = new ArrayList<>();
        for (long ns = (range.fromNs() + stepNs - 1) / stepNs * stepNs; ns <= range.toNs(); ns += stepNs) {
            String[] parts = CLOCK.format(Instant.ofEpochSecond(0, ns)).split("\\|", -1);
            ticks.add(
                    new Tick(x(ns), stepS < 60 ? parts[1] + parts[2] : parts[1].equals("00:00") ? parts[0] : parts[1]));
        }
        return ticks;
    }

    private long x(long ns) {
        return Math.round(LEFT
                + (RIGHT - LEFT)
                        * Math.max(
                                0,
                                Math.min(
                                        1,
                                        (double) (ns - range.fromNs()) / Math.max(1, range.toNs() - range.fromNs()))));
    }

    /** To 1, 2 or 5 times a power of ten. */
    private static double roundUp(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(value)));
        return value > 0
                ? DoubleStream.of(1, 2, 5, 10)
                        .map(factor -> factor * power)
                        .filter(round -> round >= value)
                        .findFirst()
                        .orElse(value)
                : 1;
    }
}
