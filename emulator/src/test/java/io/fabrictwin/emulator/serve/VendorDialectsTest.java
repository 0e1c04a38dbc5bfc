package io.fabrictwin.emulator.serve;

import static io.fabrictwin.emulator.serve.Client.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.schemas.wire.gnmi.Encoding;
import io.fabrictwin.schemas.wire.gnmi.Path;
import io.fabrictwin.schemas.wire.gnmi.Subscription;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionList;
import io.fabrictwin.schemas.wire.gnmi.TypedValue;
import io.grpc.Status;
import org.junit.jupiter.api.Test;

class VendorDialectsTest {
    private static final String FAULTS = """
            {kind: link-down, part: 'ncp-0|fab-2', at: 1s}, {kind: isolation, part: 'ncp-0|fab-3', at: 1s},
            {kind: reboot, part: ncf-3, at: 1s, for: 2s}""";

    @Test
    void sonicShowsCountersAndStateOnlyAsOftenAsItPollsThem() {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.SONIC, FAULTS)) {
            Client leaf = fabric.client(0);
            String cells = "COUNTERS/PORT0/SAI_PORT_STAT_IF_IN_FABRIC_DATA_UNITS";
            assertThat(read(leaf, "COUNTERS_DB", cells)).isEqualTo("0");

            fabric.moveTo(9);
            assertThat(read(leaf, "COUNTERS_DB", cells)).isEqualTo("0");
            assertThat(read(leaf, "STATE_DB", "FABRIC_PORT_TABLE/PORT3")).doesNotContain("AUTO_ISOLATED");
            fabric.moveTo(29);
            assertThat(read(leaf, "COUNTERS_DB", cells)).isNotEqualTo("0");
            assertThat(read(leaf, "STATE_DB", "FABRIC_PORT_TABLE/PORT3")).contains("\"AUTO_ISOLATED\":\"1\"");
            assertThat(read(leaf, "STATE_DB", "FABRIC_PORT_TABLE/PORT2/STATUS")).isEqualTo("up");
            fabric.moveTo(30);
            assertThat(read(leaf, "STATE_DB", "FABRIC_PORT_TABLE/PORT2"))
                    .contains("\"STATUS\":\"down\"", "\"REMOTE_MOD\":\"36\"", "\"REMOTE_PORT\":\"0\"");
            assertThat(read(leaf, "COUNTERS_DB", "COUNTERS_VOQ_NAME_MAP")).contains("ncp-1|Asic0|Ethernet4:0");
            assertThat(read(leaf, "COUNTERS_DB", "COUNTERS")).doesNotContain("WATERMARK", "OCCUPANCY");
        }
    }

    @Test
    void sonicGivesNewObjectIdsAfterAReboot() {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.SONIC, FAULTS)) {
            Client element = fabric.client(SteppedFabric.FIRST_ELEMENT + 3);
            String before = read(element, "COUNTERS_DB", "COUNTERS_FABRIC_PORT_NAME_MAP/PORT0");

            fabric.moveTo(5);

            assertThat(read(element, "COUNTERS_DB", "COUNTERS_FABRIC_PORT_NAME_MAP/PORT0"))
                    .startsWith("oid:0x")
                    .isNotEqualTo(before);
        }
    }

    @Test
    void sonicRefusesWhatTheRealServerRefuses() {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.SONIC, "")) {
            Client leaf = fabric.client(0);
            SubscriptionList.Builder targetDefined = SubscriptionList.newBuilder()
                    .setPrefix(Path.newBuilder().setTarget("COUNTERS_DB"))
                    .addSubscription(Subscription.newBuilder().setPath(path("", "COUNTERS")));

            assertThat(leaf.subscribe(targetDefined).end()).isEqualTo(Status.Code.INVALID_ARGUMENT);
            assertThatThrownBy(() -> read(leaf, "", "COUNTERS")).hasMessageStartingWith("UNIMPLEMENTED");
        }
    }

    @Test
    void eosHasSerdesAndNoVoqCounters() {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.EOS, FAULTS)) {
            Client leaf = fabric.client(0);

            fabric.moveTo(5);

            assertThat(read(leaf, "", ".../serdes-info[serdes-id=2]/state"))
                    .contains("SERDES_DOWN", "peer-chip-name\":\"ncf-1\"")
                    .doesNotContain("bytes", "octets");
            assertThat(read(leaf, "", ".../serdes-info[serdes-id=3]/state")).contains("SERDES_ISOLATED");
            assertThatThrownBy(() -> read(leaf, "", ".../virtual-output-queues"))
                    .hasMessageStartingWith("NOT_FOUND");
        }
    }

    private static String read(Client client, String target, String path) {
        TypedValue value = client.get(target, path("", path), Encoding.JSON_IETF)
                .get(0)
                .getUpdate(0)
                .getVal();
        return value.hasStringVal()
                ? value.getStringVal()
                : value.getJsonIetfVal().toStringUtf8();
    }
}
