package io.fabrictwin.emulator.serve;

import static io.fabrictwin.emulator.serve.Client.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.Layout;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.Poll;
import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.SubscriptionMode;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.grpc.Status;
import java.util.stream.Stream;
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
            assertThat(read(leaf, "COUNTERS_DB", "COUNTERS"))
                    .doesNotContain("QUEUE_STAT_SHARED_WATERMARK", "QUEUE_STAT_WATERMARK", "OCCUPANCY");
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
    void sonicKeepsOneSubscribeOnAConnectionAndAHundredOnABox() throws InterruptedException {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.SONIC, "")) {
            SubscriptionList.Builder request = sampling("STATE_DB", path("", "FABRIC_PORT_TABLE"));
            Client client = fabric.client(0);
            Client.Stream first = client.subscribe(request);
            first.untilSync();
            client.subscribe(request).untilSync();
            assertThat(first.end()).isEqualTo(Status.Code.INVALID_ARGUMENT);

            for (Client.Stream other : Stream.generate(() -> fabric.client(0).subscribe(request))
                    .limit(99)
                    .toList()) {
                other.untilSync();
            }
            assertThat(fabric.client(0).subscribe(request).end()).isEqualTo(Status.Code.UNAVAILABLE);
        }
    }

    @Test
    void sonicHeedsANamespaceOnlyOnABoxWithSeveralAsics() {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.SONIC, new Layout(1, 2, false), "small", "")) {
            Client supervisor = fabric.client(SteppedFabric.FIRST_ELEMENT);

            assertThat(read(fabric.client(0), "CONFIG_DB/asic63", "DEVICE_METADATA/localhost/hostname"))
                    .isEqualTo("ncp-0");
            assertThat(read(supervisor, "CONFIG_DB/asic1", "DEVICE_METADATA/localhost/switch_id"))
                    .isEqualTo("36");
            assertThat(read(supervisor, "STATE_DB", "FABRIC_PORT_TABLE")).isEqualTo("{}");
            assertThatThrownBy(() -> read(supervisor, "STATE_DB/asic2", "FABRIC_PORT_TABLE"))
                    .hasMessageContaining("dbNameSpace");
            assertThatThrownBy(() -> read(supervisor, "COUNTERS_DB/asic0", "COUNTERS/PORT*"))
                    .hasMessageContaining("V2R");
        }
    }

    @Test
    void iosXrRefusesAModelThatItLacksAndAnOriginThatIsNotInThePath() {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.IOSXR, "")) {
            Client chassis = fabric.client(0);

            assertThatThrownBy(
                            () -> chassis.get("", path("Cisco-IOS-XR-ofa-npu-stats-oper", "ofa"), Encoding.JSON_IETF))
                    .hasMessageContaining("Invalid sensor path");
            assertThat(chassis.subscribe(sampling("", path("", "interfaces"))
                                    .setPrefix(Path.newBuilder().setOrigin("openconfig-interfaces")))
                            .end())
                    .isEqualTo(Status.Code.INTERNAL);
        }
    }

    @Test
    void srLinuxTakesSixtyCallsAMinute() {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.SRLINUX, "")) {
            Client chassis = fabric.client(0);
            for (int call = 0; call < 60; call++) {
                assertThat(read(chassis, "", "system/name/host-name")).contains("chassis");
            }

            assertThatThrownBy(() -> read(chassis, "", "system/name")).hasMessageStartingWith("RESOURCE_EXHAUSTED");
        }
    }

    @Test
    void eosStampsALeafWithItsLastChange() throws InterruptedException {
        try (SteppedFabric fabric = new SteppedFabric(Dialect.EOS, "")) {
            Client.Stream stream = fabric.client(0)
                    .subscribe(sampling("", path("", "system/state/hostname")).setMode(SubscriptionList.Mode.POLL));
            Notification first = stream.untilSync().get(0);
            fabric.moveTo(5);

            stream.requests.onNext(SubscribeRequest.newBuilder()
                    .setPoll(Poll.getDefaultInstance())
                    .build());

            assertThat(stream.next()).isEqualTo(first);
            assertThat(first.getUpdate(0).getVal().getStringVal()).isEqualTo("ncp-0");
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

    private static SubscriptionList.Builder sampling(String target, Path path) {
        return SubscriptionList.newBuilder()
                .setPrefix(Path.newBuilder().setTarget(target))
                .setEncoding(Encoding.JSON_IETF)
                .addSubscription(Subscription.newBuilder().setPath(path).setMode(SubscriptionMode.SAMPLE));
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
