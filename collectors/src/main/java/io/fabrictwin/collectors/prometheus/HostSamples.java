package io.fabrictwin.collectors.prometheus;

import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.prometheus.SeriesSink;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Gathers samples into a frame for each host and time. Counters that fall to one reading, such as a NIC's priorities, are
 * added up; of levels the highest is kept. Not thread-safe.
 */
final class HostSamples implements SeriesSink {
    /** For all that one answer or file holds. */
    static final int MAX_VALUES = 4_000_000;
    /** For one host at one time. */
    static final int MAX_HOST_VALUES = 20_000;

    private static final int MAX_NAME_CHARS = 255;
    private static final Pattern PORT = Pattern.compile("^\\[|]?:\\d{1,5}$");

    /**
     * How a sample's host is named.
     *
     * @param fixed the one host that was scraped, whatever the labels say; else empty
     * @param label the user's own label, which comes before the profile's; else empty
     * @param fallback for a sample with no such label
     */
    record Naming(String fixed, String label, String fallback) {}

    private record Moment(long timeNs, String host) {}

    private record Cell(Kind kind, String name, Metric metric) {}

    private static final class Value {
        double number;
        String text = "";
    }

    private final PrometheusProfile profile;
    private final Naming naming;
    private final long defaultNs;
    private final Tally tally;
    private final Map<Moment, Map<Cell, Value>> moments = new HashMap<>();
    private long passedOver;
    private int values;
    private boolean usedDefaultTime;

    HostSamples(PrometheusProfile profile, Naming naming, long defaultNs, Tally tally) {
        this.profile = profile;
        this.naming = naming;
        this.defaultNs = defaultNs;
        this.tally = tally;
    }

    @Override
    public boolean wants(String name) {
        boolean wanted = profile.ruleFor(name) != null;
        passedOver += wanted ? 0 : 1;
        return wanted;
    }

    @Override
    public void accept(String name, Map<String, String> labels, double value, long timeNs) {
        SeriesRule rule = Objects.requireNonNull(profile.ruleFor(name));
        if (Double.isNaN(value) || value >= rule.below() || rule.passesOver(labels)) {
            passedOver++;
            return;
        }
        String host = hostOf(rule, labels);
        String entity = rule.nameOf(labels);
        String text = labels.getOrDefault(rule.label(), "");
        if (!isName(host) || host.contains("|") || (rule.kind() != Kind.HOST && !isName(entity))) {
            bad(name + " lacks the labels that name its host or its "
                    + rule.kind().label() + ", or they are unfit for names");
        } else if (value < 0 || value * rule.scale() >= Long.MAX_VALUE) {
            bad(name + " of " + Text.quote(host) + " is " + value);
        } else if (rule.metric().type() != Metric.Type.TEXT || isName(text)) {
            usedDefaultTime |= timeNs == NO_TIME;
            add(
                    new Moment(timeNs == NO_TIME ? defaultNs : timeNs, host),
                    new Cell(rule.kind(), entity, rule.metric()),
                    value * rule.scale(),
                    text);
        }
    }

    @Override
    public void bad(String problem) {
        tally.bad(naming.fixed().isEmpty() ? problem : naming.fixed() + ": " + problem);
    }

    boolean usedDefaultTime() {
        return usedDefaultTime;
    }

    /** Oldest first. Each arrives at its own time. */
    List<Frame> frames() {
        List<Frame> frames = new ArrayList<>();
        moments.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(
                        Comparator.comparingLong(Moment::timeNs).thenComparing(Moment::host)))
                .forEach(moment -> build(moment.getKey(), moment.getValue(), frames));
        tally.mapped(values);
        tally.unmapped(passedOver);
        return frames;
    }

    private void add(Moment moment, Cell cell, double number, String text) {
        Map<Cell, Value> cells = moments.computeIfAbsent(moment, unused -> new LinkedHashMap<>());
        Value value = cells.get(cell);
        if (value == null && cells.size() >= MAX_HOST_VALUES) {
            bad(Text.quote(moment.host()) + " has more than the limit of " + MAX_HOST_VALUES + " readings");
            return;
        }
        if (value == null) {
            if (++values > MAX_VALUES) {
                throw new BadInputException("holds more than the limit of " + MAX_VALUES + " readings; split it");
            }
            value = new Value();
            cells.put(cell, value);
        }
        value.number =
                cell.metric().type() == Metric.Type.COUNTER ? value.number + number : Math.max(value.number, number);
        value.text = text;
    }

    private static void build(Moment moment, Map<Cell, Value> cells, List<Frame> frames) {
        FrameBuilder frame = new FrameBuilder(moment.host());
        cells.forEach((cell, value) -> {
            if (frame.isFull()) {
                frames.add(frame.build("", moment.timeNs()));
            }
            switch (cell.metric().type()) {
                case TEXT -> frame.put(cell.kind(), cell.name(), moment.timeNs(), cell.metric(), value.text);
                case FLAG ->
                    frame.put(cell.kind(), cell.name(), moment.timeNs(), cell.metric(), value.number > 0 ? 1 : 0);
                default ->
                    frame.put(cell.kind(), cell.name(), moment.timeNs(), cell.metric(), Math.round(value.number));
            }
        });
        frames.add(frame.build("", moment.timeNs()));
    }

    private String hostOf(SeriesRule rule, Map<String, String> labels) {
        if (!naming.fixed().isEmpty()) {
            return naming.fixed();
        }
        String named = labels.getOrDefault(naming.label(), "");
        for (String label : rule.hostLabels()) {
            named = named.isEmpty() ? labels.getOrDefault(label, "") : named;
        }
        // In Kubernetes an instance is an address, and a label holds the node's name.
        named = named.isEmpty() ? labels.getOrDefault("node", "") : named;
        named = named.isEmpty()
                ? PORT.matcher(labels.getOrDefault("instance", "")).replaceAll("")
                : named;
        return named.isEmpty() ? naming.fallback() : named;
    }

    private static boolean isName(String text) {
        return !text.isEmpty()
                && text.length() <= MAX_NAME_CHARS
                && Text.printable(text).equals(text);
    }
}
