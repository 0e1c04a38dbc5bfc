package io.fabrictwin.twin.whatif;

import io.fabrictwin.twin.cabling.KnownEnds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Packs boxes into safe waves, since an upgrade restarts all the elements of a box. That is bin packing, so it is done by first fit, most harmful box first, and then
 * in a few other orders. Where the elements are alike, first fit gives the fewest waves there can be.
 */
final class UpgradePlanner {
    /** Other orders are tried for about this many placings in all. */
    private static final int PLACINGS = 200;

    private final Trial trial;

    private final Map<String, List<String>> elementsByBox;

    UpgradePlanner(Trial trial) {
        this.trial = trial;
        elementsByBox = trial.fabric.elements().stream()
                .collect(Collectors.groupingBy(KnownEnds::box, LinkedHashMap::new, Collectors.toList()));
    }

    UpgradePlan plan() {
        List<Answer.Failure> alone = elementsByBox.entrySet().stream()
                .map(box -> trial.without(box.getValue()).asFailure(box.getKey(), ""))
                .sorted(Trial.MOST_HARM_FIRST)
                .toList();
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

    private List<List<String>> firstFit(List<String> boxes) {
        List<List<String>> waves = new ArrayList<>();
        for (String box : boxes) {
            waves.stream()
                    .filter(wave ->
                            isSafe(Stream.concat(wave.stream(), Stream.of(box)).toList()))
                    .findFirst()
                    .ifPresentOrElse(wave -> wave.add(box), () -> waves.add(new ArrayList<>(List.of(box))));
        }
        return waves;
    }

    private boolean isSafe(List<String> wave) {
        return trial.without(elementsOf(wave)).verdict() == Verdict.SAFE;
    }

    private UpgradePlan.Wave wave(List<String> boxes) {
        List<String> elements = elementsOf(boxes);
        Outcome outcome = trial.without(elements);
        return new UpgradePlan.Wave(elements, outcome.slowdown(), outcome.headroom());
    }

    private List<String> elementsOf(List<String> boxes) {
        return boxes.stream()
                .flatMap(box -> elementsByBox.getOrDefault(box, List.of()).stream())
                .toList();
    }
}
