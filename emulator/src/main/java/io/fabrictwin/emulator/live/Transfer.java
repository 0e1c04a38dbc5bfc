package io.fabrictwin.emulator.live;

import java.util.Arrays;

/** How far a collective has come, over all the times it has run. Counters are this progress times its plan's bytes. */
final class Transfer {
    /** By demand: the lowest pace since that leaf last looked. */
    private final double[] lowestPaces;

    private Plan plan;
    private long completed;
    private double fraction;
    private double activeNs;
    private double pace = 1;
    private boolean active;

    Transfer(Plan plan) {
        this.plan = plan;
        lowestPaces = new double[plan.collective.demands().size()];
        Arrays.fill(lowestPaces, 1);
    }

    Plan plan() {
        return plan;
    }

    void replan(Plan newPlan) {
        plan = newPlan;
    }

    boolean isActive() {
        return active;
    }

    void start() {
        active = true;
    }

    void finish() {
        completed++;
        fraction = 0;
        active = false;
    }

    void run(double elapsedNs) {
        activeNs += elapsedNs;
        fraction = Math.min(1, fraction + elapsedNs * pace / plan.durationNs());
    }

    double remainingNs() {
        return plan.isBlocked() ? Double.POSITIVE_INFINITY : (1 - fraction) * plan.durationNs() / pace;
    }

    /** Of the present run, from 0 to 1. */
    double fraction() {
        return fraction;
    }

    double progress() {
        return completed + fraction;
    }

    double activeNs() {
        return activeNs;
    }

    /** Its speed, as a share of what it would be with the fabric to itself. */
    double pace() {
        return pace;
    }

    void setPace(double newPace) {
        pace = newPace;
        if (pace < 1) {
            Arrays.setAll(lowestPaces, demand -> Math.min(lowestPaces[demand], pace));
        }
    }

    double takeLowestPace(int demand) {
        double lowest = lowestPaces[demand];
        lowestPaces[demand] = active ? pace : 1;
        return lowest;
    }
}
