package io.fabrictwin.analytics.store.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Figures over time, as columns of one length.
 *
 * @param timesMs Unix milliseconds, rising
 * @param columns NaN where a figure is unknown. A gap in the data is one point at which all are
 */
public record Series(List<Long> timesMs, Map<String, List<Double>> columns) {
    /** One time's figures, in the order of the columns. */
    @SuppressWarnings("ArrayRecordComponent") // Points are never compared.
    record Point(long timeMs, double... figures) {}

    /** A gap is an interval of over one and a half times the median one, and the slack. */
    static Series of(List<String> names, List<Point> points, long slackMs) {
        long[] intervalsMs = IntStream.range(1, points.size())
                .mapToLong(i -> points.get(i).timeMs() - points.get(i - 1).timeMs())
                .sorted()
                .toArray();
        long usualMs = intervalsMs.length == 0 ? 0 : intervalsMs[(intervalsMs.length - 1) / 2];
        double[] unknown = new double[names.size()];
        Arrays.fill(unknown, Double.NaN);
        List<Point> all = new ArrayList<>();
        for (int i = 0; i < points.size(); i++) {
            if (i > 0 && points.get(i).timeMs() - points.get(i - 1).timeMs() > usualMs * 3 / 2 + slackMs) {
                all.add(new Point(points.get(i - 1).timeMs() + usualMs, unknown));
            }
            all.add(points.get(i));
        }
        Map<String, List<Double>> columns = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            int column = i;
            columns.put(
                    names.get(i),
                    all.stream().map(point -> point.figures()[column]).toList());
        }
        return new Series(all.stream().map(Point::timeMs).toList(), columns);
    }
}
