package io.fabrictwin.emulator.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.schemas.input.BadInputException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {

    @ParameterizedTest
    @CsvSource({
        "small, 8, 4, 32, 64, 1.145",
        "ddc-1280, 20, 20, 1280, 800, 1.145",
        "ddc-4608, 256, 40, 4608, 10240, 1.018",
        "ddc-32k, 1792, 840, 32256, 143360, 1.018"
    })
    void presetsHaveTheirPublishedSizes(String name, int leaves, int elements, int ports, int cables, double speedUp) {
        Topology topology = Preset.named(name).topology();

        assertThat(List.of(topology.leaves(), topology.devices() - leaves, topology.ports(), topology.ends() / 2))
                .containsExactly(leaves, elements, ports, cables);
        assertThat((double) topology.upEndsOf(0).length
                        * topology.linkSpeedBps(0)
                        / (topology.portCount(0) * topology.portSpeedBps(0)))
                .isCloseTo(speedUp, within(0.001));
        assertThat(IntStream.range(leaves, topology.devices())
                        .map(device -> topology.endsOf(device).length)
                        .distinct())
                .hasSize(1);
    }

    @Test
    void linksAreNamedInTheOrderOfTheirPeers() {
        Topology small = Preset.SMALL.topology();

        assertThat(small.endpoint(Topology.peerOf(small.part("ncp-3|fab-2").index())))
                .hasToString("ncf-1|fab-6");
    }

    @ParameterizedTest
    @CsvSource({"nfc-1, ncf-1", "ncp-2|fab7, ncp-2|fab-7", "ncp-2|eth-4, ncp-2|eth-0"})
    void anUnknownPartIsRefusedWithTheNearestNames(String typed, String meant) {
        assertThatThrownBy(() -> Preset.SMALL.topology().part(typed))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("'" + meant + "'");
    }
}
