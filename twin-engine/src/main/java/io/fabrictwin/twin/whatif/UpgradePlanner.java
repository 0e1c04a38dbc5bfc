package io.fabrictwin.twin.whatif;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Packs elements into safe waves. That is bin packing, so it is done by first fit, most harmful element first, and then
 * in a few other orders. Where the elements are alike, first fit gives the fewest waves there can be.
 */
final class UpgradePlanner {
    /** Other orders are tried for about this many placings in all. */
    private static final int PLACINGS = 200;

    private final Trial trial;

    UpgradePlanner(Trial trial) {
        this.trial = trial;
    }

    UpgradePlan plan() {
        List<Answer.Failure> alone = trial.eachElement();
        List<Answer.Failure> blocked = alone.stream()
                .filter(failure -> failure.verdict() != Verdict.SAFE)
                .toList();
        List<String> order = new ArrayList<>();
        alone.stream()
                .filter(failure -> failure.verdict() == Verdict.SAFE)
                .forEach(failure -> order.add(failure.part()));
        List<List<String>> fewest = firstFit(order);
        Random random = new Random(1);
        for (int placed = order.size(); placed < PLACINGS && fewest.size() > 2; placed += order.size()) {
            Collections.shuffle(order, random);
            List<List<String>> waves = firstFit(order);
            fewest = waves.size() < fewest.size() ? waves : fewest;
        }
        Verdict verdict = alone.isEmpty() ? Verdict.UNKNOWN : alone.get(0).verdict();
        return new UpgradePlan(verdict, fewest.stream().map(this::wave).toList(), blocked, trial.doubts);
    }

    private List<List<String>> firstFit(List<String> elements) {
        List<List<String>> waves = new ArrayList<>();
        for (String element : elements) {
            waves.stream()
                    .filter(wave -> isSafe(
                            Stream.concat(wave.stream(), Stream.of(element)).toList()))
                    .findFirst()
                    .ifPresentOrElse(wave -> wave.add(element), () -> waves.add(new ArrayList<>(List.of(element))));
        }
        return waves;
    }

    private boolean isSafe(List<String> wave) {
        return trial.without(wave).verdict() == Verdict.SAFE;
    }

    private UpgradePlan.Wave wave(List<String> elements) {
        Outcome outcome = trial.without(elements);
        return new UpgradePlan.Wave(List.copyOf(elements), outcome.slowdown(), outcome.headroom());
    }
}
