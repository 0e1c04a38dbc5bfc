package io.fabrictwin.twin.queues;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.schemas.catalogue.BinName;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Latency from what real boxes export: watermarks at every sixth sample, and often only those of the ingress ports. */
class RealBoxesTest {
    private static final List<Integer> PORTS = Traffic.ports(0, SteppedFabric.PORTS, 1);
    private static final int SLOW_FROM = 14;
    private static final int SLOW_UNTIL = 19;

    private static final SteppedFabric INCAST =
            run(new SteppedFabric(1, Traffic.incast(PORTS, 4, 5e5).computing(15_000)), 16);
    private static final SteppedFabric ALL_TO_ALL =
            run(new SteppedFabric(2, Traffic.allToAll(PORTS, 1e5, 1, 0).computing(15_000)), 16);

    /** A ring in which the host of {@code ncp-1|eth-1} is slow for five samples, in the middle of a watermark's time. */
    private static final SteppedFabric SLOW_HOST = slowHost();

    @ParameterizedTest
    @EnumSource(names = "PAUSE_TIMES", mode = EnumSource.Mode.EXCLUDE)
    void anIncastsTailIsItsSendersPeaksOverThePortsRate(Exports box) {
        assertClose(new Mirrored(INCAST, box).latency(0.99), INCAST.latencyNs(0.99), 12);
    }

    @ParameterizedTest
    @EnumSource(names = "PAUSE_TIMES", mode = EnumSource.Mode.EXCLUDE)
    void anAllToAllsTailIsLongerThanItsSendersPeaksTakeToDrain(Exports box) {
        assertClose(new Mirrored(ALL_TO_ALL, box).latency(0.99), ALL_TO_ALL.latencyNs(0.99), 30);
    }

    @Test
    void ingressWatermarksAndVoqBytesGiveEachVoqsDepthAndCreditRate() {
        assertThat(new Mirrored(INCAST, Exports.SONIC).last("ncp-0").getVoqsList())
                .hasSize(28)
                .allSatisfy(voq -> {
                    assertThat(voq.getDepthBytes().getValue()).isCloseTo(5e5 * 6 / 7, withinPercentage(15));
                    assertThat(voq.getDepthBytes().getBasis()).isEqualTo(Basis.INFERRED);
                    assertThat(voq.getCreditBps().getValue()).isCloseTo(100e9 / 7, withinPercentage(20));
                });
    }

    @Test
    void anEstimateIsHeldBetweenWatermarksAndSaysHowOldItIs() {
        List<LatencyWindow> windows = new Mirrored(INCAST, Exports.EOS).windows();

        assertThat(windows.subList(0, 5)).noneMatch(window -> window.getP99Ns().hasValue());
        assertThat(windows.subList(5, 12))
                .allMatch(window -> window.getP99Ns().hasValue())
                .extracting(window -> Math.round(10 * window.getWatermarkAgeS()))
                .containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 0L);
    }

    @ParameterizedTest
    @EnumSource(names = "PAUSE_TIMES", mode = EnumSource.Mode.EXCLUDE)
    void aSlowHostShowsWithoutWaitingForAWatermarkAndGoesWhenItRecovers(Exports box) {
        List<LatencyWindow> windows = new Mirrored(SLOW_HOST, box).windows();

        // Its sender is held at 500 kB, which drains at half of 100G.
        assertThat(windows.subList(SLOW_FROM, SLOW_UNTIL - 1))
                .allSatisfy(window -> assertClose(window.getP99Ns(), 80_000, 35));
        assertThat(windows.get(SLOW_FROM - 2).getP99Ns().getValue()).isBetween(3000.0, 5000.0);
        assertThat(windows.subList(SLOW_UNTIL + 1, windows.size())).allSatisfy(window -> {
            assertThat(window.getP99Ns().getValue()).isBetween(3000.0, 5000.0);
            assertThat(window.getCoveredShare()).isGreaterThan(0.9);
        });
    }

    @Test
    void pausedSendersKeepTheirValueWhileVoqBytesAwaitTheirSecondReading() {
        SteppedFabric paused =
                new SteppedFabric(1, Traffic.incast(PORTS, 4, 1e6).computing(15_000));
        paused.thresholdBytes = 500_000;
        run(paused, 12);

        assertThat(new Mirrored(paused, Exports.FBOSS).windows().subList(2, 10))
                .allMatch(window -> window.getP99Ns().hasValue());
    }

    @Test
    void pauseTimesAloneGiveAValueWhereSendersArePaused() {
        Mirrored twin = new Mirrored(SLOW_HOST, Exports.PAUSE_TIMES);

        assertThat(twin.results.stream()
                        .flatMap(one -> one.getPortsList().stream())
                        .filter(port -> port.getP99Ns().hasValue()))
                .isNotEmpty()
                .allSatisfy(port ->
                        assertThat(port.getDevice() + "|" + port.getPort()).isEqualTo("ncp-1|eth-1"))
                .anySatisfy(port -> assertClose(port.getP99Ns(), 80_000 + SteppedFabric.BASE_NS, 10));
    }

    @Test
    void aNicsPauseTimeStandsInForItsPorts() {
        List<Telemetry> telemetry = new ArrayList<>();
        Iterator<Telemetry> timed = SLOW_HOST.telemetry(Exports.PAUSE_TIMES).iterator();
        for (Telemetry record : SLOW_HOST.telemetry(Mirrored.PORT_BYTES)) {
            telemetry.add(record);
            Readings ports = timed.next() instanceof Frame frame ? frame.readings(Kind.PORT) : null;
            if (record instanceof Frame frame && ports != null) {
                FrameBuilder lldp = new FrameBuilder(frame.device());
                FrameBuilder host = new FrameBuilder("gpu-" + frame.device());
                for (int row = 0; row < ports.rows(); row++) {
                    lldp.put(
                            Kind.PORT,
                            ports.name(row),
                            ports.timeNs(row),
                            Metric.PEER,
                            "GPU-" + frame.device() + ".example.org|rdma" + row);
                    host.put(
                                    Kind.NIC,
                                    "rdma" + row,
                                    ports.timeNs(row),
                                    Metric.PFC_IN_NS,
                                    ports.number(row, Metric.PFC_OUT_NS))
                            .put(
                                    Kind.NIC,
                                    "rdma" + row,
                                    ports.timeNs(row),
                                    Metric.PFC_OUT_NS,
                                    ports.number(row, Metric.PFC_IN_NS));
                }
                telemetry.addAll(List.of(lldp.build("test", frame.arrivalNs()), host.build("test", frame.arrivalNs())));
            }
        }

        assertThat(slowPortsP99(new Mirrored(SLOW_HOST.settings(), telemetry)))
                .isNotEmpty()
                .isEqualTo(slowPortsP99(new Mirrored(SLOW_HOST, Exports.PAUSE_TIMES)));
        assertThat(slowPortsP99(new Mirrored(SLOW_HOST, Mirrored.PORT_BYTES))).isEmpty();
    }

    private static List<Long> slowPortsP99(Mirrored twin) {
        return twin.results.stream()
                .flatMap(one -> one.getPortsList().stream())
                .filter(port -> port.getP99Ns().hasValue())
                .map(port -> Math.round(port.getP99Ns().getValue() / 1000))
                .toList();
    }

    @Test
    void aBoxsOwnPauseThresholdStandsInForTheConfigs() {
        List<Telemetry> telemetry = with(
                SLOW_HOST.telemetry(Exports.EOS),
                (frame, more) -> more.put(
                        Kind.DEVICE, "", frame.arrivalNs(), Metric.PAUSE_THRESHOLD_BYTES, SLOW_HOST.thresholdBytes));
        FabricSettings untold = new FabricSettings(Transport.SCHEDULED, SteppedFabric.BASE_NS, null, List.of());

        assertClose(new Mirrored(untold, telemetry).windows().get(SLOW_FROM + 1).getP99Ns(), 80_000, 35);
    }

    @Test
    void aLeafWithoutWatermarksIsLeftOutOfTheBandAndOfTheCoveredShare() {
        Iterator<Telemetry> poor = ALL_TO_ALL.telemetry(Mirrored.PORT_BYTES).iterator();
        List<Telemetry> telemetry = ALL_TO_ALL.telemetry(Exports.EOS).stream()
                .map(rich ->
                        poor.next() instanceof Frame frame && frame.device().equals("ncp-3") ? frame : rich)
                .toList();

        LatencyWindow last =
                new Mirrored(ALL_TO_ALL.settings(), telemetry).last("").getLatencies(0);

        assertClose(last.getP99Ns(), ALL_TO_ALL.latencyNs(0.99), 30);
        assertThat(last.getP99Ns().getHigh()).isLessThan(2 * ALL_TO_ALL.latencyNs(0.99));
        assertThat(last.getCoveredShare()).isCloseTo(7 / 8.0, within(0.03));
    }

    @Test
    void ingressWatermarksThatAreAlwaysZeroAreNotBelieved() {
        List<Telemetry> telemetry = with(
                INCAST.telemetry(Mirrored.VOQ_BYTES),
                (frame, more) -> IntStream.range(0, 4)
                        .forEach(port ->
                                more.put(Kind.PORT, "eth-" + port, frame.arrivalNs(), Metric.INGRESS_PEAK_BYTES, 0)));

        LatencyWindow last = new Mirrored(INCAST.settings(), telemetry).last("").getLatencies(0);

        assertThat(last.getP99Ns().hasValue()).isFalse();
        assertThat(last.getTier()).isEqualTo("voq-bytes");
    }

    @Test
    void aMeasuredHistogramNarrowsTheEstimateAndScoresIt() {
        double inferredNs = new Mirrored(INCAST, Exports.EOS)
                .last("")
                .getLatencies(0)
                .getP99Ns()
                .getValue();

        LatencyWindow agreeing = measured(Exports.EOS, Math.round(0.9 * inferredNs), Math.round(1.1 * inferredNs));
        LatencyWindow slower = measured(Exports.EOS, Math.round(2 * inferredNs), Math.round(3 * inferredNs));
        LatencyWindow alone = measured(Exports.PAUSE_TIMES, 200_000, 400_000);

        assertThat(agreeing.getP99Ns().getBasis()).isEqualTo(Basis.MEASURED);
        assertThat(agreeing.getP99Ns().getHigh() / agreeing.getP99Ns().getLow()).isLessThan(1.27);
        assertThat(agreeing.getModelError()).isZero();
        assertThat(slower.getP99Ns().getValue()).isBetween(2 * inferredNs, 3.05 * inferredNs);
        assertThat(slower.getModelError()).isCloseTo(0.5, within(0.02));
        assertThat(alone.getP99Ns().getValue()).isBetween(200_000.0, 405_000.0);
        assertThat(alone.hasModelError()).isFalse();
    }

    @Test
    void theLongestLatencyThatABoxTimedGivesAValueAndCapsTheBand() {
        long longestNs = Math.round(INCAST.latencyNs(1));
        List<Telemetry> telemetry = with(
                INCAST.telemetry(Mirrored.PORT_BYTES),
                (frame, more) -> IntStream.range(0, 4)
                        .forEach(port -> more.put(
                                Kind.PORT,
                                "eth-" + port,
                                frame.arrivalNs(),
                                Metric.PEAK_LATENCY_NS,
                                longestNs + frame.arrivalNs() % 997)));

        Estimate p99 = new Mirrored(INCAST.settings(), telemetry).latency(0.99);

        assertClose(p99, INCAST.latencyNs(0.99), 25);
        assertThat(p99.getHigh()).isLessThan(1.05 * longestNs);
    }

    /** The last window, where the incast's receivers time a tenth of their packets between two edges and the rest below. */
    private static LatencyWindow measured(Exports box, long fromNs, long toNs) {
        List<Telemetry> telemetry = with(INCAST.telemetry(box), (frame, more) -> {
            long packets = frame.arrivalNs() % 1_000_000_000_000L / 1000;
            Map<Long, Long> bins =
                    new TreeMap<>(Map.of(fromNs / 3, 0L, fromNs, 9 * packets, toNs, packets, BinName.ENDLESS, 0L));
            for (int port = 0; port < 4 && frame.device().equals("ncp-0"); port++) {
                for (Map.Entry<Long, Long> bin : bins.entrySet()) {
                    more.put(
                            Kind.BIN,
                            new BinName("eth-" + port, "3", bin.getKey()).toString(),
                            frame.arrivalNs(),
                            Metric.PACKETS,
                            bin.getValue());
                }
            }
        });
        return new Mirrored(INCAST.settings(), telemetry).last("").getLatencies(0);
    }

    /** Follows each frame with another from the same device. */
    private static List<Telemetry> with(List<Telemetry> telemetry, BiConsumer<Frame, FrameBuilder> readings) {
        List<Telemetry> all = new ArrayList<>();
        for (Telemetry record : telemetry) {
            all.add(record);
            if (record instanceof Frame frame) {
                FrameBuilder more = new FrameBuilder(frame.device());
                readings.accept(frame, more);
                all.add(more.build(frame.collector(), frame.arrivalNs()));
            }
        }
        return all;
    }

    private static SteppedFabric slowHost() {
        SteppedFabric fabric = new SteppedFabric(3, Traffic.ring(PORTS, 4, 1e7).computing(15_000));
        fabric.thresholdBytes = 500_000;
        fabric.script = window -> fabric.accepted[5] = window >= SLOW_FROM && window < SLOW_UNTIL ? 0.5 : 1;
        return run(fabric, 34);
    }

    private static SteppedFabric run(SteppedFabric fabric, int windows) {
        fabric.windows = windows;
        return fabric.run();
    }

    private static void assertClose(Estimate estimate, double truthNs, double percent) {
        assertThat(estimate.getValue()).isCloseTo(truthNs, withinPercentage(percent));
        assertThat(truthNs).isBetween(estimate.getLow(), estimate.getHigh());
    }
}
