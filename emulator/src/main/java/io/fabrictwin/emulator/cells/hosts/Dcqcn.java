package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.events.Timer;

/**
 * DCQCN at one sender (Zhu et al., SIGCOMM 2015), with the paper's timers. It is brought up to date when a packet is
 * sent, and has no byte counter.
 */
final class Dcqcn {
    private static final long NOTIFY_EVERY_PS = 50_000_000;
    private static final long TIMER_PS = 55_000_000;
    private static final double GAIN = 1.0 / 256;
    private static final int FAST_RECOVERY_STEPS = 5;

    /** The paper's 40 Mb/s on 40 Gb/s, as a share of the port. */
    private static final double INCREASE = 0.001;

    private static final double LEAST_RATE = 0.001;

    final Timer resume;
    long earliestPs;

    private double rate = 1;
    private double target = 1;
    private double alpha = 1;
    private int steps;
    private long timerPs = Picos.NEVER;
    private long notifiedPs = -NOTIFY_EVERY_PS;
    private long cutPs = Picos.NEVER;

    Dcqcn(Timer resume) {
        this.resume = resume;
    }

    /** The receiver saw a mark, and its notice reaches the sender at that time. */
    void notice(long arrivesPs) {
        if (cutPs == Picos.NEVER && arrivesPs - notifiedPs >= NOTIFY_EVERY_PS) {
            notifiedPs = arrivesPs;
            cutPs = arrivesPs;
        }
    }

    /** Paces the packet after one that takes {@code sendingPs} at the port's speed. */
    void sent(long nowPs, long sendingPs) {
        if (cutPs <= nowPs) {
            recover(cutPs);
            target = rate;
            rate = Math.max(LEAST_RATE, rate * (1 - alpha / 2));
            alpha += GAIN * (1 - alpha);
            steps = 0;
            timerPs = cutPs + TIMER_PS;
            cutPs = Picos.NEVER;
        }
        recover(nowPs);
        earliestPs = nowPs + (long) (sendingPs / rate);
    }

    private void recover(long nowPs) {
        for (; timerPs <= nowPs; timerPs += TIMER_PS) {
            alpha *= 1 - GAIN;
            int past = ++steps - FAST_RECOVERY_STEPS;
            target = Math.min(1, target + INCREASE * Math.max(0, past));
            rate = (rate + target) / 2;
        }
    }
}
