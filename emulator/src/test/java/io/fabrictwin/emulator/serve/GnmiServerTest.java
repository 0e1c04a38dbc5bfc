package io.fabrictwin.emulator.serve;

import static io.fabrictwin.emulator.serve.Client.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.gnmi.wire.CapabilityRequest;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.Poll;
import io.fabrictwin.gnmi.wire.SubscribeRequest;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.SubscriptionList.Mode;
import io.fabrictwin.gnmi.wire.SubscriptionMode;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.grpc.Status;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GnmiServerTest {
    private static final long FASTEST_NS = 100_000_000L;
    private static final Path LINKS_UP = path("fabric-twin", "links/link[name=*]/state/up");
    private static final Path ONE_LINK = path("fabric-twin", "links/link[name=fab-0]");

    private final SteppedFabric fabric = new SteppedFabric(Dialect.NATIVE, """
            {kind: link-down, part: 'ncp-0|fab-5', at: 5s}, {kind: reboot, part: ncf-0, at: 10s, for: 5s},
            {kind: slow-receiver, part: 'ncp-1|eth-0', at: 1s, for: 1s}""");
    private final Client leaf = fabric.client(0);

    @AfterEach
    void stop() {
        fabric.close();
    }

    @Test
    void wildcardsAndMissingKeysSelectEveryEntry() {
        assertThat(leaf.get("", LINKS_UP, Encoding.PROTO)).hasSize(8).allMatch(n -> n.getUpdateCount() == 1);
        assertThat(leaf.get("", path("", "interfaces/interface/*/counters"), Encoding.PROTO))
                .hasSize(4)
                .allMatch(n -> n.getUpdateCount() == 2);
        assertThat(leaf.get("box", path("fabric-twin", ".../flaps"), Encoding.PROTO))
                .hasSize(4 + 8)
                .allMatch(n -> n.getPrefix().getTarget().equals("box"));
    }

    @Test
    void jsonGivesALeafBareAndAContainerAsAnObject() {
        Path counters = path("", "interfaces/interface[name=eth-0]/state/counters");

        assertThat(value(leaf.get("", counters, Encoding.JSON)).getJsonVal().toStringUtf8())
                .isEqualTo("{\"in-octets\":0,\"out-octets\":0}");
        assertThat(value(leaf.get("", counters, Encoding.JSON_IETF))
                        .getJsonIetfVal()
                        .toStringUtf8())
                .isEqualTo("{\"openconfig-interfaces:in-octets\":\"0\",\"openconfig-interfaces:out-octets\":\"0\"}");
        assertThat(value(leaf.get("", path("", ".../port-speed"), Encoding.JSON_IETF))
                        .getJsonIetfVal()
                        .toStringUtf8())
                .isEqualTo("\"openconfig-if-ethernet:SPEED_100GB\"");
    }

    @Test
    void badRequestsAreRefusedWithTheSpecificationsCodes() {
        assertThatThrownBy(() -> leaf.get("", path("", "links"), Encoding.PROTO))
                .hasMessageStartingWith("NOT_FOUND");
        assertThatThrownBy(() -> leaf.get("", LINKS_UP, Encoding.ASCII)).hasMessageStartingWith("UNIMPLEMENTED");
        assertThatThrownBy(() -> leaf.get("", path("", ".../".repeat(40) + "up"), Encoding.PROTO))
                .hasMessageStartingWith("INVALID_ARGUMENT");
        assertThat(leaf.subscribe(list(Mode.STREAM, sample(LINKS_UP).setSampleInterval(5)))
                        .end())
                .isEqualTo(Status.Code.INVALID_ARGUMENT);
        assertThat(leaf.subscribe(SubscriptionList.newBuilder()).end()).isEqualTo(Status.Code.INVALID_ARGUMENT);
    }

    @Test
    void onceSendsTheStateAndCloses() throws InterruptedException {
        Client.Stream stream = leaf.subscribe(list(Mode.ONCE, sample(LINKS_UP)));

        assertThat(stream.untilSync()).hasSize(8);
        assertThat(stream.end()).isEqualTo(Status.Code.OK);
    }

    @Test
    void eachPollerHasWatermarksOfItsOwn() throws InterruptedException {
        var request = list(Mode.POLL, sample(path("fabric-twin", "voqs/voq[egress-port=eth-0]/state/peak-bytes")));
        Client.Stream first = leaf.subscribe(request);
        Client.Stream second = leaf.subscribe(request);
        first.untilSync();
        second.untilSync();

        fabric.moveTo(3);
        assertThat(poll(first)).isEqualTo(1_000_000);
        fabric.moveTo(4);
        assertThat(poll(first)).isLessThan(50_000);
        assertThat(poll(second)).isEqualTo(1_000_000);
    }

    @Test
    void onChangeSendsOnlyWhatChanged() throws InterruptedException {
        Client.Stream stream = leaf.subscribe(list(Mode.STREAM, sample(LINKS_UP).setMode(SubscriptionMode.ON_CHANGE))
                .setUpdatesOnly(true));
        assertThat(stream.untilSync()).isEmpty();

        fabric.moveTo(6);
        Notification change = stream.next();

        assertThat(change.getPrefix().getElem(1).getKeyMap()).containsEntry("name", "fab-5");
        assertThat(change.getUpdate(0).getVal().getBoolVal()).isFalse();
    }

    @Test
    void suppressedSamplesLeaveOutStillLeavesUntilAHeartbeat() throws InterruptedException {
        Client.Stream quiet = leaf.subscribe(list(Mode.STREAM, sample(ONE_LINK).setSuppressRedundant(true)));
        Client.Stream beating = leaf.subscribe(
                list(Mode.STREAM, sample(ONE_LINK).setSuppressRedundant(true).setHeartbeatInterval(2 * FASTEST_NS)));
        int leaves = quiet.untilSync().get(0).getUpdateCount();
        beating.untilSync();

        assertThat(beating.next().getUpdateCount()).isEqualTo(leaves);
        fabric.moveTo(1);
        assertThat(quiet.next().getUpdateCount()).isBetween(4, 5);
    }

    @Test
    void aRebootEndsStreamsAndRefusesCallsUntilItIsOver() throws InterruptedException {
        Client element = fabric.client(SteppedFabric.FIRST_ELEMENT);
        Client.Stream stream = element.subscribe(list(Mode.STREAM, sample(ONE_LINK)));
        stream.untilSync();
        stream.next();

        fabric.moveTo(11);
        assertThat(stream.end()).isEqualTo(Status.Code.UNAVAILABLE);
        assertThatThrownBy(() -> element.stub().capabilities(CapabilityRequest.getDefaultInstance()))
                .hasMessageStartingWith("UNAVAILABLE");
        fabric.moveTo(17);
        assertThat(value(element.get("", path("", "system/state/up-time"), Encoding.PROTO))
                        .getUintVal())
                .isEqualTo(2_000_000_000L);
    }

    private static long poll(Client.Stream stream) throws InterruptedException {
        stream.requests.onNext(
                SubscribeRequest.newBuilder().setPoll(Poll.getDefaultInstance()).build());
        return value(stream.untilSync()).getUintVal();
    }

    private static TypedValue value(List<Notification> notifications) {
        return notifications.get(0).getUpdate(0).getVal();
    }

    private static Subscription.Builder sample(Path path) {
        return Subscription.newBuilder()
                .setPath(path)
                .setMode(SubscriptionMode.SAMPLE)
                .setSampleInterval(FASTEST_NS);
    }

    private static SubscriptionList.Builder list(Mode mode, Subscription.Builder subscription) {
        return SubscriptionList.newBuilder()
                .setMode(mode)
                .setEncoding(Encoding.PROTO)
                .addSubscription(subscription);
    }
}
