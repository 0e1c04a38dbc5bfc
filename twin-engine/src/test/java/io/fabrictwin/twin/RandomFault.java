package io.fabrictwin.twin;

import static io.fabrictwin.twin.ToyFabric.NEVER;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.ToyFabric.Trouble;
import java.util.List;
import java.util.Random;

/** One fault, or none, on a toy fabric whose size, period, clocks, traffic and counters are all drawn from a seed. */
final class RandomFault {
    private static final int SAMPLES = 50;

    private final Random random;
    private final ToyFabric fabric;
    private final int parallel;
    private final double at;
    private final StringBuilder story = new StringBuilder();
    private IncidentKind kind;
    private String subject;
    private double withinPeriods = 3.1;

    RandomFault(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        int leaves = 3 + random.nextInt(4);
        int elements = 2 + random.nextInt(3);
        parallel = 1 + random.nextInt(3);
        fabric = new ToyFabric(leaves, elements, parallel, seed);
        fabric.period = new double[] {1, 2, 5, 10, 15}[random.nextInt(5)];
        at = fabric.period * (14 + 4 * random.nextDouble());
        fabric.skews.put("l" + random.nextInt(leaves), 500 * random.nextGaussian());
        fabric.skews.put("e" + random.nextInt(elements), 3 * random.nextGaussian());
        story.append(leaves + "x" + elements + "x" + parallel + " every " + fabric.period + " s");
        boolean steady = drawTraffic();
        boolean status = !steady || random.nextInt(3) > 0;
        if (!status) {
            fabric.withoutStatus();
            story.append(", no status");
        }
        if (random.nextBoolean()) {
            fabric.withheld.add(Metric.UPTIME_S);
        }
        int leaf = random.nextInt(leaves);
        int link = random.nextInt(elements * parallel);
        subject = "l" + leaf + "|f" + link;
        String end =
                random.nextBoolean() ? subject : "e" + link / parallel + "|f" + (leaf * parallel + link % parallel);
        drawFault(end, random.nextBoolean() ? "l" + leaf : "e" + link / parallel, status, steady);
    }

    /** Returns whether there is traffic in every sample. */
    private boolean drawTraffic() {
        double period = fabric.period;
        double cycle = period * (0.2 + 0.7 * random.nextDouble());
        double slowCycle = period * (2 + 6 * random.nextDouble());
        int family = random.nextInt(5);
        story.append(", traffic " + family);
        switch (family) {
            case 0 -> fabric.load = (leaf, time) -> time % cycle < 0.4 * cycle ? 0.95 : 0;
            case 1 -> fabric.load = (leaf, time) -> time % slowCycle < 0.3 * slowCycle ? 0.95 : 0;
            case 2 -> fabric.load = (leaf, time) -> 0;
            case 3 -> fabric.load = (leaf, time) -> (leaf + 1) / 10 * (1 + 0.4 * Math.sin(time / cycle + leaf));
            default -> fabric.load = (leaf, time) -> 0.3 + 0.15 * Math.sin(time / cycle + leaf / 50);
        }
        return family != 1 && family != 2;
    }

    private void drawFault(String end, String device, boolean status, boolean steady) {
        double period = fabric.period;
        double until = random.nextBoolean() ? NEVER : at + period * (7 + 10 * random.nextDouble());
        int choice = random.nextInt(9);
        story.append(", fault " + choice + " on " + end + " or " + device + " from " + at + " to " + until);
        if (choice == 0) {
            expect(IncidentKind.LINK_DOWN, Trouble.DOWN, end, until, 0);
        } else if (choice == 1 && status) {
            expect(IncidentKind.LINK_ISOLATED, Trouble.ISOLATED, end, until, 0);
        } else if (choice == 2 && status) {
            double down = period * (0.1 + random.nextDouble());
            expect(IncidentKind.LINK_FLAP, Trouble.DOWN, end, at + down, 0);
            fabric.with(Trouble.DOWN, end, at + 4 * period, at + 4 * period + down);
            withinPeriods += 4;
        } else if (choice == 3) {
            subject = device;
            expect(IncidentKind.DEVICE_DOWN, Trouble.DEAD, device, until, 0);
        } else if (choice == 4) {
            subject = device;
            expect(IncidentKind.TELEMETRY_GAP, Trouble.SILENT, device, until, 0);
            withinPeriods = 5;
        } else if (choice == 5) {
            expect(
                    IncidentKind.LINK_DEGRADED,
                    Trouble.DECAY,
                    end,
                    NEVER,
                    Math.pow(1.25 + random.nextDouble() / 2, 1 / period));
            withinPeriods = 20;
        } else if (choice == 6 && steady && parallel > 1) {
            double share = 0.003 * Math.pow(10, random.nextDouble());
            story.append(" losing " + share);
            expect(IncidentKind.LINK_DEGRADED, Trouble.LOSS, end, NEVER, share);
            withinPeriods = 12;
        } else if (choice == 7) {
            fabric.with(Trouble.CLEARED, device, at, at + period / 10);
        }
    }

    private void expect(IncidentKind expected, Trouble trouble, String part, double until, double amount) {
        kind = expected;
        fabric.with(trouble, part, at, until, amount);
    }

    /** Empty where the twin raised exactly the right incident in time, and otherwise the case and what it raised. */
    String mistake() {
        List<Incident> raised = ToyFabric.faults(fabric.run(SAMPLES * fabric.period));
        boolean right = kind == null ? raised.isEmpty() : raised.size() == 1 && matches(raised.get(0));
        return right
                ? ""
                : story + ": "
                        + raised.stream()
                                .map(incident ->
                                        incident.getKind() + " " + incident.getSubject() + " after " + delay(incident))
                                .toList();
    }

    private boolean matches(Incident incident) {
        return incident.getKind() == kind
                && incident.getSubject().equals(subject)
                && delay(incident) >= 0
                && delay(incident) <= withinPeriods;
    }

    private double delay(Incident incident) {
        return (ToyFabric.seconds(incident.getDetectedNs()) - at) / fabric.period;
    }
}
