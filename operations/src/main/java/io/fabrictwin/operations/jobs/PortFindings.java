package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTraffic.PortRun;
import io.fabrictwin.operations.output.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a job's ports did during a slowdown, against its baseline. */
final class PortFindings {
    /** The longest pause that one frame can ask for. */
    private static final double BITS_PER_PAUSE = 65_535 * 512.0;
    /** Pause frames that could not fill this share of the time slow nothing. */
    private static final double LEAST_PAUSED_SHARE = 0.02;

    private static final double RISE = 2;

    private final List<Finding> findings = new ArrayList<>();
    private boolean leavesPause;

    PortFindings(JobHosts hosts, List<PortRun> usual, List<PortRun> slow, Slowdown slowdown) {
        Map<String, PortRun> usualByPort = usual.stream().collect(Collectors.toMap(PortRun::port, port -> port));
        double speed = 1 - slowdown.lostShare();
        double mostFrames = slow.stream()
                .mapToDouble(PortRun::pfcInPerS)
                .filter(perS -> perS > 0)
                .max()
                .orElse(1);
        for (PortRun now : slow) {
            PortRun before = usualByPort.get(now.port());
            if (before == null) {
                continue;
            }
            leavesPause |= rose(before.pfcOutPerS(), now.pfcOutPerS(), now);
            if (rose(before.pfcInPerS(), now.pfcInPerS(), now)) {
                findings.add(new Finding(
                        hosts.hostOn(now.port()),
                        Cause.HOST,
                        List.of(now.port()),
                        Finding.DIRECT * now.pausedShare() * Math.sqrt(now.pfcInPerS() / mostFrames),
                        "it paused " + now.port() + " with " + Format.number(now.pfcInPerS())
                                + " frames a second, and usually " + Format.number(before.pfcInPerS())));
            }
            // Whatever slows a job from outside slows all its ports alike.
            double growth = now.meanOutBps() / (speed * before.meanOutBps());
            if (!slowdown.isStop() && growth > RISE && now.meanOutBps() > RISE * slowdown.bps()) {
                findings.add(new Finding(
                        now.port(),
                        Cause.JOB,
                        List.of(now.port()),
                        Finding.DIRECT * (1 - 1 / (growth * growth * growth)),
                        "its own traffic changed: " + now.port() + " got "
                                + Format.number(now.meanOutBps() / slowdown.bps()) + " times the mean of its ports"));
            }
        }
    }

    List<Finding> findings() {
        return findings;
    }

    /** Whether leaves held the job's senders back more than usual. */
    boolean leavesPause() {
        return leavesPause;
    }

    private static boolean rose(double usualPerS, double perS, PortRun port) {
        double speedBps = Double.isNaN(port.speedBps()) ? port.meanOutBps() : port.speedBps();
        return perS > RISE * usualPerS && (perS - usualPerS) * BITS_PER_PAUSE / speedBps >= LEAST_PAUSED_SHARE;
    }
}
