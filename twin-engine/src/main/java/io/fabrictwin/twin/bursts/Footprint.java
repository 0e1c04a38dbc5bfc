package io.fabrictwin.twin.bursts;

/**
 * What a pattern leaves in the counters when a window holds a given number of its bursts, and the waits behind that.
 *
 * @param logPeakPerByte the log of the summed watermarks over the window's bytes
 * @param peakScatter how much the log of one VOQ's watermark varies against those of the port's others
 * @param peakSwing how much the log of the summed watermarks varies between windows
 * @param fullness the mean of depth over watermark, while a VOQ holds anything
 * @param waits each byte's wait, over its VOQ's {@linkplain FairShare#backlogs fair-share drain time}
 */
record Footprint(double logPeakPerByte, double peakScatter, double peakSwing, double fullness, WaitCurve waits) {

    /** The same bursts, in a window that holds more of them and whose watermarks are higher for it. */
    Footprint inLongerWindow(double moreBursts, double higherPeaks) {
        return new Footprint(
                logPeakPerByte + Math.log(higherPeaks / moreBursts),
                peakScatter * 0.9,
                peakSwing * 0.9,
                fullness / higherPeaks,
                waits.times(1 / higherPeaks));
    }
}
