package io.fabrictwin.twin.optics;

import io.fabrictwin.schemas.wire.results.OpticLevel;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An optic's levels in words. */
public final class OpticLevels {
    /** Past about half of what FEC can correct, uncorrectable codewords are near. */
    private static final int MANY_SYMBOLS = 8;

    private OpticLevels() {}

    /** Whether it is past a limit, or heading there. */
    public static boolean isBad(OpticLevel level) {
        return level.getStateValue() >= OpticLevel.State.DRIFTING_VALUE;
    }

    /** Whether its light or bias is past a limit, and not only heading there. */
    public static boolean isPastLimit(OpticWindow optic) {
        return Stream.of(optic.getRxDbm(), optic.getTxDbm(), optic.getBiasMa())
                .anyMatch(level -> level.getStateValue() > OpticLevel.State.DRIFTING_VALUE);
    }

    public static boolean isHot(OpticWindow optic) {
        return optic.getTemperatureC().getState() == OpticLevel.State.HIGH;
    }

    public static boolean isShortOfFecMargin(OpticWindow optic) {
        return optic.getFecWorstSymbols() >= MANY_SYMBOLS;
    }

    /** A phrase for each thing that is wrong with it. */
    public static List<String> problems(OpticWindow optic) {
        List<String> problems = new ArrayList<>();
        describe("receive power", optic.getRxDbm(), "dBm", problems);
        describe("transmit power", optic.getTxDbm(), "dBm", problems);
        describe("laser bias", optic.getBiasMa(), "mA", problems);
        describe("temperature", optic.getTemperatureC(), "C", problems);
        if (isShortOfFecMargin(optic)) {
            problems.add("FEC corrected up to " + optic.getFecWorstSymbols() + " symbols in a codeword, of the "
                    + FecHistogram.MOST_SYMBOLS + " that it can");
        }
        return problems;
    }

    /** Which optic it is, and its light, whether that is good or bad; empty where the box gives none. */
    public static String light(OpticWindow optic) {
        String levels = Stream.of(light("receives", optic.getRxDbm()), light("sends", optic.getTxDbm()))
                .filter(phrase -> !phrase.isEmpty())
                .collect(Collectors.joining(" and "));
        String identity = (optic.getPart() + " " + optic.getSerial()).strip();
        return levels.isEmpty()
                ? ""
                : "the optic " + (identity.isEmpty() ? "" : identity + " ") + "in " + optic.getDevice() + "|"
                        + optic.getPort() + " " + levels;
    }

    private static String light(String verb, OpticLevel level) {
        return !level.hasValue()
                ? ""
                : verb
                        + (level.getState() == OpticLevel.State.OFF
                                ? " no light"
                                : " " + figure(level.getValue(), "dBm"));
    }

    private static void describe(String quantity, OpticLevel level, String unit, List<String> problems) {
        if (!isBad(level)) {
            return;
        }
        String limit = figure(level.getLimit(), unit);
        String how = switch (level.getState()) {
            case LOW -> "below its limit of " + limit;
            case HIGH -> "above its limit of " + limit;
            default ->
                (level.getValue() < level.getUsual() ? "down" : "up") + " from " + figure(level.getUsual(), unit)
                        + (level.hasLimit() ? " toward its limit of " + limit : "");
        };
        problems.add(quantity + (level.hasLane() ? " on lane " + level.getLane() : "") + " is "
                + figure(level.getValue(), unit) + ", " + how);
    }

    private static String figure(double value, String unit) {
        return String.format(Locale.ROOT, "%.1f %s", value, unit);
    }
}
