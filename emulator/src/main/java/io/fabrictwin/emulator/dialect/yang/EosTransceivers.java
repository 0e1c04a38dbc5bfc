package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.Transceiver;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.emulator.live.SoundOptic;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** What EOS shows of its ports' optics and FEC histograms. How it names a transceiver and numbers lanes is our own choice. */
final class EosTransceivers {
    private static final String MODULE = "openconfig-platform-transceiver";
    private static final String OPTIC = "components/component[name]";
    private static final String INTERFACE = "interfaces/interface[name]";

    private final UnaryOperator<String> spelling;

    EosTransceivers(UnaryOperator<String> spelling) {
        this.spelling = spelling;
    }

    List<Branch> branches() {
        List<Branch> branches = new ArrayList<>(List.of(
                branch(
                        port -> Paths.of(INTERFACE, spelling.apply(port)),
                        Leaf.of(MODULE, "state/transceiver", port -> cage(port.name()))),
                branch(
                        port -> Paths.of(OPTIC, cage(port)),
                        level("state/temperature/instant", Metric.TEMPERATURE_C, LaneName.WHOLE),
                        Leaf.of(MODULE, "transceiver/state/serial-no", port -> new Transceiver(port).serial()),
                        Leaf.of(MODULE, "transceiver/state/vendor-part", port -> SoundOptic.PART)),
                branch(
                        port -> Paths.of(OPTIC + "/transceiver/thresholds/threshold[severity]", cage(port), "WARNING"),
                        level("state/input-power-lower", Metric.RX_POWER_LOW_DBM, LaneName.WHOLE),
                        level("state/input-power-upper", Metric.RX_POWER_HIGH_DBM, LaneName.WHOLE),
                        level("state/output-power-lower", Metric.TX_POWER_LOW_DBM, LaneName.WHOLE),
                        level("state/output-power-upper", Metric.TX_POWER_HIGH_DBM, LaneName.WHOLE),
                        level("state/laser-bias-current-lower", Metric.BIAS_LOW_MA, LaneName.WHOLE),
                        level("state/laser-bias-current-upper", Metric.BIAS_HIGH_MA, LaneName.WHOLE),
                        level("state/module-temperature-upper", Metric.TEMPERATURE_HIGH_C, LaneName.WHOLE))));
        IntStream.rangeClosed(1, SoundOptic.LANES).mapToObj(this::channel).forEach(branches::add);
        IntStream.range(0, Transceiver.FEC_BINS).mapToObj(this::bin).forEach(branches::add);
        return branches;
    }

    private Branch channel(int lane) {
        return branch(
                port -> Paths.of(
                        OPTIC + "/transceiver/physical-channels/channel[index]", cage(port), Integer.toString(lane)),
                level("state/input-power/instant", Metric.RX_POWER_DBM, lane),
                level("state/output-power/instant", Metric.TX_POWER_DBM, lane),
                level("state/laser-bias-current/instant", Metric.BIAS_MA, lane));
    }

    private Branch bin(int symbols) {
        return branch(
                port -> Paths.of(
                        INTERFACE
                                + "/ethernet/phys/phy[index]/ingress/fec/error-distribution/bins/bin[corrected-symbols-max]",
                        spelling.apply(port),
                        "0",
                        Integer.toString(symbols)),
                Leaf.of("arista-intf-augments", "state/codewords", port -> new Transceiver(port).codewords(symbols)));
    }

    private String cage(String port) {
        return spelling.apply(port).replaceFirst("/1$", "");
    }

    private static Leaf level(String path, Metric metric, int lane) {
        return Leaf.of(MODULE, path, port -> new Transceiver(port).level(metric, lane));
    }

    private static Branch branch(Function<String, List<PathElem>> pathOf, Leaf... leaves) {
        return Branch.of(PathPattern.DEFAULT_ORIGIN, Kind.PORT, pathOf, leaves);
    }
}
