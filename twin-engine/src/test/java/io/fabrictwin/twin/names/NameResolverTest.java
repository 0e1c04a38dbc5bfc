package io.fabrictwin.twin.names;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import io.fabrictwin.twin.Twin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole twins, whose devices spell each other's names in other ways than their own. */
class NameResolverTest {
    private static final long WINDOW_NS = 10_000_000_000L;

    private final List<Results> results = new ArrayList<>();
    private final Twin twin = new Twin(Scope.live("test"), FabricSettings.DEFAULT, results::add);
    private final Map<String, FrameBuilder> frames = new TreeMap<>();
    private long nowNs = 1_790_000_000_000_000_000L;

    @BeforeEach
    void openTheFirstWindow() {
        twin.accept(Tick.regular("c", nowNs, WINDOW_NS));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            spine-a|Ethernet1/3,                leaf-a|Ethernet1/47
            SPINE-A.example.net|Eth1/3,         leaf-a.example.net|Et1/47
            spine-a|503,                        leaf-a|Eth1/47
            spine-a|00:1c:73:00:00:03,          leaf-a|001c.7300.0047
            spine-a|to the first leaf,          leaf-a|547
            """)
    void oneCableIsOneCableWithNoAliasesAtAll(String fromLeaf, String fromSpine) {
        link("leaf-a|Eth1/47", fromLeaf);
        link("spine-a|Eth1/3", fromSpine);

        assertThat(cables()).containsExactly("leaf-a|Eth1/47 spine-a|Eth1/3");
    }

    @Test
    void parallelCablesAreToldApartByTheirAliases() {
        for (int i = 1; i <= 2; i++) {
            link("leaf|et" + i, "spine|50" + (3 - i))
                    .put(Kind.LINK, "et" + i, nowNs, Metric.ALIASES, "02:00:00:00:00:0" + i);
            link("spine|et" + i, "leaf|0200.0000.000" + (3 - i))
                    .put(Kind.LINK, "et" + i, nowNs, Metric.ALIASES, "uplink|50" + i);
        }

        assertThat(cables()).containsExactly("leaf|et1 spine|et2", "leaf|et2 spine|et1");
    }

    @Test
    void lldpsIdentifiersOutrankASharedHostNameAndAMisleadingDescription() {
        link("leaf|et1", "sonic|et2").put(Kind.LINK, "et1", nowNs, Metric.PEER_ID, "02:00:00:00:0b:00|501");
        for (String spine : List.of("a", "b")) {
            frame(spine)
                    .put(Kind.DEVICE, "", nowNs, Metric.ALIASES, "sonic|02:00:00:00:0" + spine + ":00")
                    .put(Kind.LINK, "et1", nowNs, Metric.ALIASES, "501")
                    .put(Kind.LINK, "et2", nowNs, Metric.ALIASES, "502");
        }

        assertThat(cables()).containsExactly("b|et1 leaf|et1");
    }

    @Test
    void aPortsNameIsNeverOverruledByTheFarEnd() {
        link("leaf|et1", "spine|et9");
        link("spine|et1", "leaf|et1");
        cables();

        assertThat(twin.peerOf(Endpoint.parse("leaf|et1"))).hasToString("spine|et9");
    }

    @Test
    void namesThatAnotherShardTellsLaterReplaceThoseThatWereGiven() {
        link("lc1|PORT0", "switch-300|PORT7");
        sendToTheOtherCard();
        assertThat(cables()).containsExactly("lc1|PORT0 switch-300|PORT7");

        for (int window = 0; window < 3; window++) {
            frame("sup/asic2")
                    .put(Kind.DEVICE, "", nowNs, Metric.ALIASES, "asic2|switch-300")
                    .put(Kind.LINK, "PORT7", nowNs, Metric.UP, 1);
            frame("lc2/asic0").put(Kind.DEVICE, "", nowNs, Metric.ALIASES, "asic0|sonic-lc2");
            frame("lc2/asic1").put(Kind.PORT, "Ethernet8", nowNs, Metric.OUT_BYTES, nowNs % 1_000_000_000_000L);
            sendToTheOtherCard();
            results.clear();
            assertThat(cables()).containsExactly("lc1|PORT0 sup/asic2|PORT7");
        }
        assertThat(twin.topology().wiring().devices())
                .noneMatch(device -> device.name().startsWith("switch"));
        assertThat(results.stream().flatMap(result -> result.getVoqsList().stream()))
                .extracting(VoqWindow::getEgressDevice)
                .containsExactly("lc2/asic1");
    }

    @Test
    void aBoxThatReplacesARemovedOneTakesOverItsAlias() {
        link("lc1|PORT0", "switch-300|PORT7");
        frame("old").put(Kind.DEVICE, "", nowNs, Metric.ALIASES, "switch-300");
        assertThat(cables()).containsExactly("lc1|PORT0 old|PORT7");

        twin.accept(new TargetStatus(
                "c", nowNs, "old", "gnmi", TargetStatus.State.REMOVED, null, null, TargetStatus.Counts.NONE, ""));
        frame("new").put(Kind.DEVICE, "", nowNs, Metric.ALIASES, "switch-300");
        frame("lc1").put(Kind.LINK, "PORT0", nowNs, Metric.UP, 1);
        assertThat(cables()).containsExactly("lc1|PORT0 new|PORT7");
    }

    private void sendToTheOtherCard() {
        frame("lc1").put(Kind.VOQ, "sonic_lc2/asic1|Ethernet8|3", nowNs, Metric.OUT_BYTES, nowNs % 1_000_000_000_000L);
    }

    private FrameBuilder frame(String device) {
        return frames.computeIfAbsent(device, FrameBuilder::new);
    }

    private FrameBuilder link(String text, String peer) {
        Endpoint end = Endpoint.parse(text);
        return frame(end.device())
                .put(Kind.LINK, end.name(), nowNs, Metric.UP, 1)
                .put(Kind.LINK, end.name(), nowNs, Metric.PEER, peer);
    }

    /** Ends the window. */
    private List<String> cables() {
        frames.values().forEach(frame -> twin.accept(frame.build("c", nowNs + 1)));
        frames.clear();
        nowNs += WINDOW_NS;
        twin.accept(Tick.regular("c", nowNs, WINDOW_NS));
        return twin.topology().wiring().cables().stream()
                .map(cable -> Stream.of(cable.a(), cable.b())
                        .sorted()
                        .map(Endpoint::toString)
                        .collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }
}
