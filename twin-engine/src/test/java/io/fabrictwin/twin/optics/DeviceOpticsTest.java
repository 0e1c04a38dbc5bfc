package io.fabrictwin.twin.optics;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.wire.results.OpticLevel;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceOpticsTest {
    private static final long MINUTE_NS = 60_000_000_000L;
    private static final Endpoint NEAR = new Endpoint("leaf", "p");
    private static final Endpoint FAR = new Endpoint("spine", "q");

    /** One optic, read once a minute. Its limits are -10 and 4 dBm, and 12 mA. */
    private static final class Box {
        final DeviceOptics optics = new DeviceOptics("leaf");
        final DeviceView view = new DeviceView("leaf");
        final List<OpticWindow> rows = new ArrayList<>();
        FrameBuilder next = new FrameBuilder("leaf");
        long nowNs = 1000 * MINUTE_NS;

        Box() {
            put("p", Metric.RX_POWER_LOW_DBM, -10)
                    .put("p", Metric.RX_POWER_HIGH_DBM, 4)
                    .put("p", Metric.TX_POWER_LOW_DBM, -10)
                    .put("p", Metric.BIAS_HIGH_MA, 12)
                    .up(1)
                    .serial("A");
        }

        Box put(String name, Metric metric, double value) {
            next.put(Kind.OPTIC, name, nowNs, metric, FixedPoint.of(value));
            return this;
        }

        Box up(int up) {
            next.put(Kind.PORT, "p", nowNs, Metric.UP, up);
            return this;
        }

        Box serial(String serial) {
            next.put(Kind.OPTIC, "p", nowNs, Metric.SERIAL, serial);
            return this;
        }

        Box read(Metric metric, double... values) {
            for (double value : values) {
                put("p|1", metric, value).step();
            }
            return this;
        }

        Box rx(double... dbm) {
            return read(Metric.RX_POWER_DBM, dbm);
        }

        void step() {
            List<Frame> frames = List.of(next.build("c", nowNs));
            nowNs += MINUTE_NS;
            Window window = new Window(nowNs, MINUTE_NS);
            view.advance(window, frames);
            optics.read(frames);
            optics.assess(window, view, rows::add);
        }

        OpticWindow last() {
            return rows.get(rows.size() - 1);
        }

        boolean everDegraded() {
            return rows.stream().anyMatch(OpticWindow::getDegraded);
        }
    }

    @Test
    void fadingLightIsDegradedHalfwayToItsLimitAndStaysSoUntilItIsCleaned() {
        Box box = new Box().rx(-2, -2, -2, -3, -4, -5, -5.5, -6.5);
        assertThat(box.everDegraded()).isFalse();

        assertThat(OpticLevels.problems(box.rx(-7).last()))
                .containsExactly(
                        "receive power on lane 1 is -6.5 dBm, down from -2.0 dBm toward its limit of -10.0 dBm");
        assertThat(box.rx(-5.8, -5.8).optics.degraded()).hasSize(1);
        assertThat(OpticLevels.problems(box.rx(-11, -11).last()))
                .containsExactly("receive power on lane 1 is -11.0 dBm, below its limit of -10.0 dBm");
        assertThat(box.rx(-2.2, -2.2).optics.degraded()).isEmpty();
    }

    @Test
    void aLaneThatLosesItsLightStandsForTheOptic() {
        Box box = new Box();
        for (double dbm : new double[] {-2, -2, -2, -40, -40}) {
            box.put("p|2", Metric.RX_POWER_DBM, dbm).rx(-2);
        }

        assertThat(box.last().getRxDbm().getLane()).isEqualTo(2);
        assertThat(Repair.of(new Repair.End(NEAR, box.last()), null).reason()).isEqualTo("no light arrives");
    }

    @Test
    void aWeekOfNoiseDailySwingsAndBadReadsIsNoFault() {
        Box box = new Box();
        SplittableRandom random = new SplittableRandom(1);
        for (int minute = 0; minute < 7 * 1440; minute++) {
            double swing = Math.sin(2 * Math.PI * minute / 1440);
            box.put("p|1", Metric.BIAS_MA, 8 + 0.4 * swing)
                    .rx(
                            minute % 500 == 7
                                    ? -25
                                    : minute % 500 == 99 ? 8 : -6 + 0.5 * swing + 0.1 * random.nextGaussian());
        }
        assertThat(box.everDegraded()).isFalse();
    }

    @Test
    void aLaserThatWearsOverWeeksIsFoundBeforeItsLimit() {
        Box box = new Box();
        for (double bias = 8; box.optics.degraded().isEmpty() && bias < 13; bias += 0.01) {
            box.read(Metric.BIAS_MA, bias);
            box.nowNs += 58 * MINUTE_NS;
        }
        assertThat(box.last().getBiasMa().getState()).isEqualTo(OpticLevel.State.DRIFTING);
    }

    @Test
    void withoutLimitsHalfTheLightIsADriftAndZerosAreNoLimits() {
        Box box = new Box().put("p", Metric.RX_POWER_LOW_DBM, 0).put("p", Metric.RX_POWER_HIGH_DBM, 0);

        assertThat(box.rx(-2, -2, -2, -4.5, -4.5).everDegraded()).isFalse();
        assertThat(OpticLevels.problems(box.rx(-5.2, -5.2).last()))
                .containsExactly("receive power on lane 1 is -5.2 dBm, down from -2.0 dBm");
    }

    @Test
    void anUnusedLaneAnUnpluggedPortAndANewOpticAreNoFaults() {
        assertThat(new Box().put("p|2", Metric.RX_POWER_DBM, -23).rx(-2, -2, -2).everDegraded())
                .isFalse();
        assertThat(new Box().up(0).rx(-15, -15, -15).everDegraded()).isFalse();
        assertThat(new Box().rx(0, 0, 0, -40, -7, -7, -7).everDegraded()).isFalse();
        assertThat(new Box().rx(0, 0, 0).serial("B").rx(-7, -7, -7).everDegraded())
                .isFalse();
    }

    @Test
    void aPortThatIsUpOnFaintLightIsDegradedAndStaysSoWhenItGoesDown() {
        Box box = new Box().rx(-21);
        assertThat(box.optics.degraded()).hasSize(1);
        assertThat(new Box().rx(-2, -12, -12).up(0).rx(-14, -14).optics.degraded())
                .hasSize(1);
    }

    @Test
    void theFecTailIsTheHighestBinThatRoseOfLate() {
        Box box = new Box();
        for (int minute = 0; minute < 14; minute++) {
            box.next
                    .put(Kind.FEC_BIN, "p|2", box.nowNs, Metric.CODEWORDS, minute)
                    .put(Kind.FEC_BIN, "p|9", box.nowNs, Metric.CODEWORDS, Math.min(minute, 1))
                    .put(Kind.FEC_BIN, "p|14", box.nowNs, Metric.CODEWORDS, 5);
            box.step();
        }
        assertThat(box.rows.get(1).getFecWorstSymbols()).isEqualTo(9);
        assertThat(box.last().getFecWorstSymbols()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "-12, 0, -2, -11, SWAP_OPTIC, spine|q",
        "-12, 0, -2, 0, CLEAN, leaf|p",
        "-2, 0, -12, 0, CLEAN, spine|q",
        "-12, 0, -12, 0, REPLACE_CABLE, leaf|p",
        "-40, 0, -2, -40, SWAP_OPTIC, spine|q",
        "-40, 0, -40, 0, CHECK_CABLE, leaf|p",
        "5, 0, -2, 0, CHECK_OPTIC_TYPE, leaf|p",
        "-2, -40, -2, -40, RESEAT, leaf|p"
    })
    void theLightAtBothEndsSaysWhichToCleanOrSwap(
            double nearRx, double nearTx, double farRx, double farTx, Repair.Action action, String at) {
        Repair repair = Repair.of(
                new Repair.End(
                        NEAR,
                        new Box()
                                .put("p|1", Metric.TX_POWER_DBM, nearTx)
                                .rx(nearRx)
                                .last()),
                new Repair.End(
                        FAR,
                        new Box()
                                .put("p|1", Metric.TX_POWER_DBM, farTx)
                                .rx(farRx)
                                .last()));

        assertThat(repair.action() + " " + repair.at()).isEqualTo(action + " " + at);
    }
}
