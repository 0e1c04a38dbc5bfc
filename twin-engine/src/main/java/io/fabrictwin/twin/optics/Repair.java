package io.fabrictwin.twin.optics;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.OpticLevel;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to do first to a faulty cable, and at which end. The light at both ends tells the causes apart: a worn laser sends
 * less, dirt dims one direction, and a bent or damaged cable dims both.
 *
 * @param reason what shows it
 */
public record Repair(Action action, Endpoint at, String reason) {
    /** What a technician does. */
    public enum Action {
        SWAP_OPTIC("Swap the optic in %s"),
        CLEAN("Clean the connector at %s, then the one at the other end"),
        REPLACE_CABLE("Look for a tight bend in the cable at %s, or replace it"),
        CHECK_CABLE("Check that the cable at %s is plugged in at both ends"),
        CHECK_OPTIC_TYPE(
                "Check that the optics at %s and at the other end are of one type, and suit the cable's length"),
        CHECK_COOLING("Check the airflow at %s"),
        RESEAT("Reseat %s, then the other end, and replace the cable if that does not help");

        private final String sentence;

        Action(String sentence) {
            this.sentence = sentence;
        }

        /** A sentence without its full stop. */
        public String at(String place) {
            return sentence.replace("%s", place);
        }
    }

    /** One end of a cable, with its optic where the box reports one. */
    public record End(Endpoint end, @Nullable OpticWindow optic) {
        OpticWindow levels() {
            return optic == null ? OpticWindow.getDefaultInstance() : optic;
        }

        boolean isDim() {
            OpticLevel.State state = levels().getRxDbm().getState();
            return state == OpticLevel.State.LOW || state == OpticLevel.State.DRIFTING;
        }

        boolean isDark() {
            return levels().getRxDbm().getState() == OpticLevel.State.OFF;
        }

        /** Without a limit or a past to hold it against, a level proves nothing. */
        static boolean isGood(OpticLevel level) {
            return level.getState() == OpticLevel.State.NORMAL && (level.hasLimit() || level.hasUsual());
        }
    }

    /**
     * The first cause that fits.
     *
     * @param near the end that counts the errors, or else either
     * @param far null where it is not known
     */
    public static Repair of(End near, @Nullable End far) {
        End other = far == null ? new End(near.end(), null) : far;
        return Stream.<BiFunction<End, End, Optional<Repair>>>of(
                        Repair::laser, Repair::dim, Repair::dark, Repair::overloaded, Repair::hot)
                .flatMap(cause -> Stream.concat(cause.apply(near, other).stream(), cause.apply(other, near).stream()))
                .findFirst()
                .orElseGet(() -> unexplained(near));
    }

    private static Optional<Repair> laser(End own, End other) {
        if (OpticLevels.isBad(own.levels().getTxDbm())
                || OpticLevels.isBad(own.levels().getBiasMa())) {
            return repair(Action.SWAP_OPTIC, own, "its laser's power or bias is wrong, which no cleaning mends");
        }
        return Optional.empty();
    }

    private static Optional<Repair> dim(End own, End other) {
        if (!own.isDim()) {
            return Optional.empty();
        }
        if (other.isDim()) {
            return repair(Action.REPLACE_CABLE, own, "light is lost in both directions");
        }
        return repair(
                Action.CLEAN,
                own,
                End.isGood(other.levels().getTxDbm())
                        ? "the other end sends enough light, and too little arrives"
                        : "too little light arrives. What the other end sends is not known, so swap its optic if cleaning does not help");
    }

    private static Optional<Repair> dark(End own, End other) {
        if (!own.isDark()) {
            return Optional.empty();
        }
        return other.levels().getTxDbm().getState() == OpticLevel.State.OFF
                ? repair(Action.SWAP_OPTIC, other, "it sends no light. First see that its port is not shut")
                : repair(Action.CHECK_CABLE, own, "no light arrives");
    }

    private static Optional<Repair> overloaded(End own, End other) {
        return own.levels().getRxDbm().getState() == OpticLevel.State.HIGH
                ? repair(Action.CHECK_OPTIC_TYPE, own, "more light arrives than the receiver takes")
                : Optional.empty();
    }

    private static Optional<Repair> hot(End own, End other) {
        return OpticLevels.isHot(own.levels())
                ? repair(Action.CHECK_COOLING, own, "the optic is too hot")
                : Optional.empty();
    }

    private static Repair unexplained(End near) {
        return new Repair(
                Action.RESEAT,
                near.end(),
                End.isGood(near.levels().getRxDbm())
                        ? "enough light arrives, so suspect an optic and not the fibre"
                        : "no light level tells which end is at fault");
    }

    private static Optional<Repair> repair(Action action, End at, String reason) {
        return Optional.of(new Repair(action, at.end(), reason));
    }

    /** One or two sentences, with the end called as given. */
    public String describe(String place) {
        return action.at(place) + ": " + reason + ".";
    }
}
