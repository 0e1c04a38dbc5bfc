package io.fabrictwin.emulator.live;

/** One reader's peaks since it last read a device, by row. Each reader has its own, so that none clears another's. */
final class Watermarks {
    final double[] voqBytes;
    final double[] voqWaitNs;
    final double[] ingressBytes;
    final double[] latencyNs;

    Watermarks(int voqs, int ports, boolean timesPackets) {
        voqBytes = new double[voqs];
        voqWaitNs = new double[timesPackets ? voqs : 0];
        ingressBytes = new double[ports];
        latencyNs = new double[ports];
    }

    static void raise(double[] peaks, int row, double level) {
        peaks[row] = Math.max(peaks[row], level);
    }

    /** Returns a peak, and clears it down to the present level. */
    static long take(double[] peaks, int row, double level) {
        long peak = Math.round(Math.max(peaks[row], level));
        peaks[row] = level;
        return peak;
    }
}
