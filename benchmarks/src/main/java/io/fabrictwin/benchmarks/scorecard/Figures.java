package io.fabrictwin.benchmarks.scorecard;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Some numbers to take quantiles of. What is not a number is left out. */
final class Figures {
    private final List<Double> values = new ArrayList<>();

    static <T> Figures of(List<T> items, ToDoubleFunction<T> figure) {
        Figures figures = new Figures();
        items.forEach(item -> figures.add(figure.applyAsDouble(item)));
        return figures;
    }

    void add(double value) {
        if (!Double.isNaN(value)) {
            values.add(value);
        }
    }

    double median() {
        return quantile(0.5);
    }

    /** By nearest rank, taking the worse of two; NaN where there is nothing. */
    double quantile(double q) {
        Collections.sort(values);
        return values.isEmpty() ? Double.NaN : values.get(Math.min(values.size() - 1, (int) (q * values.size())));
    }

    double mean() {
        return values.stream().mapToDouble(Double::doubleValue).average().orElse(Double.NaN);
    }
}
