package io.fabrictwin.twin.watermarks;

/** Notices when pauses on one side of a busy port begin and end. Pauses that come and go are no change. Not thread-safe. */
public final class PauseChanges {
    private final int samplesToEnd;
    private int pausedSamples;
    private int quietSamples;
    private long pausedNs;
    private long beganNs;
    private long endedNs;

    /** Pauses have ended once they came in so many samples in a row, and then in none of as many. */
    public PauseChanges(int samplesToEnd) {
        this.samplesToEnd = samplesToEnd;
    }

    /** Takes a sample in which the port was busy or paused. */
    public void add(boolean paused, long fromNs, long toNs, long watermarkNs) {
        if (paused) {
            boolean resumes = toNs - pausedNs <= watermarkNs;
            beganNs = resumes ? beganNs : fromNs;
            endedNs = resumes ? 0 : endedNs;
            pausedSamples = quietSamples > 0 ? 1 : Math.min(samplesToEnd, pausedSamples + 1);
            quietSamples = 0;
            pausedNs = toNs;
        } else if (quietSamples < samplesToEnd && ++quietSamples == samplesToEnd && pausedSamples == samplesToEnd) {
            endedNs = pausedNs;
        }
    }

    /** Whether there was a pause after that time. */
    public boolean pausedSince(long timeNs) {
        return pausedNs > timeNs;
    }

    public TrafficChanges changes() {
        return beganNs == 0 ? TrafficChanges.NONE : new TrafficChanges(beganNs, endedNs);
    }
}
