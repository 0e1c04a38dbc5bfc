package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.catalogue.Aliases;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One NIC, GPU or collective of one host, over consecutive spans of time. What was not reported is NaN.
 */
public final class HostSeries {
    private final String host;
    private final String name;
    private final int spans;
    private final Map<Metric, Summary[]> summaries = new EnumMap<>(Metric.class);
    private String aliases = "";

    /** One metric's samples in one span. */
    record Summary(double mean, double last, double lastNs) {}

    HostSeries(String host, String name, int spans) {
        this.host = host;
        this.name = name;
        this.spans = spans;
    }

    /** Span -1 is the time just before the first. */
    void put(Metric metric, int span, Summary summary) {
        summaries.computeIfAbsent(metric, unused -> new Summary[spans + 1])[span + 1] = summary;
    }

    void alias(String text) {
        aliases = text.isEmpty() ? aliases : text;
    }

    public String host() {
        return host;
    }

    public String name() {
        return name;
    }

    /** Its name, and those that its neighbour may know it by. */
    public List<String> names() {
        return Stream.concat(Stream.of(name), Aliases.split(aliases).stream()).toList();
    }

    /** A level's mean, or a counter's rise each second since its sample before the span. Across a reset it is NaN. */
    public double value(Metric metric, int span) {
        Summary now = summary(metric, span);
        if (now == null || metric.type() != Metric.Type.COUNTER) {
            return now == null ? Double.NaN : now.mean();
        }
        for (int earlier = span - 1; earlier >= -1; earlier--) {
            Summary before = summary(metric, earlier);
            if (before != null) {
                return now.last() < before.last()
                        ? Double.NaN
                        : (now.last() - before.last()) * 1e9 / (now.lastNs() - before.lastNs());
            }
        }
        return Double.NaN;
    }

    public double last(Metric metric, int span) {
        Summary summary = summary(metric, span);
        return summary == null ? Double.NaN : summary.last();
    }

    private @Nullable Summary summary(Metric metric, int span) {
        Summary[] all = summaries.get(metric);
        return all == null ? null : all[span + 1];
    }
}
