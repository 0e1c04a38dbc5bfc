package io.fabrictwin.benchmarks.grafana;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a viewer has picked, and the SQL that the plugin makes of it. A macro or variable that is not known here is
 * refused, so that none can reach a dashboard untested.
 *
 * @param variables an empty list stands for All
 */
public record Selection(Instant from, Instant to, Map<String, List<String>> variables) {
    /** The panels' {@code maxDataPoints}. */
    private static final int POINTS = 500;

    private static final Pattern CONDITIONAL = Pattern.compile("\\$__conditionalAll\\(");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+):singlequote}");
    private static final Pattern MACRO = Pattern.compile("\\$__timeFilter\\(([\\w.]+)\\)|\\$[\\w{]+");

    public Selection with(String variable, String... values) {
        Map<String, List<String>> changed = new HashMap<>(variables);
        changed.put(variable, List.of(values));
        return new Selection(from, to, changed);
    }

    /** The SQL that reaches ClickHouse. */
    public String expand(String sql) {
        return MACRO.matcher(inBrowser(sql)).replaceAll(found -> Matcher.quoteReplacement(expansion(found)));
    }

    /** The SQL that the browser sends to Grafana's server: variables are filled in, and macros are not. */
    String inBrowser(String sql) {
        return VARIABLE.matcher(resolveConditionals(sql))
                .replaceAll(found -> Matcher.quoteReplacement(values(found.group(1)).stream()
                        .map(value -> "'" + value.replace("'", "\\'") + "'")
                        .collect(Collectors.joining(","))));
    }

    private String expansion(MatchResult found) {
        String fromTime = "toDateTime(" + from.getEpochSecond() + ")";
        String toTime = "toDateTime(" + to.getEpochSecond() + ")";
        if (found.group(1) != null) {
            return found.group(1) + " >= " + fromTime + " AND " + found.group(1) + " <= " + toTime;
        }
        return switch (found.group()) {
            case "$__fromTime" -> fromTime;
            case "$__toTime" -> toTime;
            case "$__interval_s" ->
                Long.toString(Math.max(1, Duration.between(from, to).toSeconds() / POINTS));
            default -> throw new IllegalArgumentException("no expansion for " + found.group());
        };
    }

    /** The plugin splits the macro's two arguments at commas outside parentheses. */
    private String resolveConditionals(String sql) {
        Matcher macro = CONDITIONAL.matcher(sql);
        if (!macro.find()) {
            return sql;
        }
        List<Integer> commas = new ArrayList<>();
        int end = macro.end();
        for (int depth = 1; depth > 0; end++) {
            switch (sql.charAt(end)) {
                case '(' -> depth++;
                case ')' -> depth--;
                case ',' -> commas.addAll(depth == 1 ? List.of(end) : List.of());
                default -> {}
            }
        }
        if (commas.size() != 1) {
            throw new IllegalArgumentException("$__conditionalAll takes two arguments");
        }
        String variable = sql.substring(commas.get(0) + 1, end - 1).strip().substring(1);
        return sql.substring(0, macro.start())
                + (values(variable).isEmpty() ? "1=1" : sql.substring(macro.end(), commas.get(0)))
                + resolveConditionals(sql.substring(end));
    }

    private List<String> values(String variable) {
        return Objects.requireNonNull(variables.get(variable), "no variable " + variable);
    }
}
