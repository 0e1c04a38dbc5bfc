package io.fabrictwin.twin.whatif;

/**
 * How many times longer than at line rate a job's bursts take on some fabric.
 *
 * @param alone where they never meet another job's
 * @param byChance where the jobs keep no time with each other
 * @param together where they all burst at once
 * @param worst with every doubt against it
 * @param nearlyFull whether some of its links are fuller than in the recording, and nearly full
 * @param cut whether some of its traffic has no link left to cross
 */
record Stretch(double alone, double byChance, double together, double worst, boolean nearlyFull, boolean cut) {
    static final Stretch NONE = new Stretch(1, 1, 1, 1, false, false);

    boolean exceeds(Stretch other) {
        return alone > other.alone
                || byChance > other.byChance
                || together > other.together
                || worst > other.worst
                || (nearlyFull && !other.nearlyFull)
                || (cut && !other.cut);
    }

    Stretch max(Stretch other) {
        return new Stretch(
                Math.max(alone, other.alone),
                Math.max(byChance, other.byChance),
                Math.max(together, other.together),
                Math.max(worst, other.worst),
                nearlyFull || other.nearlyFull,
                cut || other.cut);
    }
}
