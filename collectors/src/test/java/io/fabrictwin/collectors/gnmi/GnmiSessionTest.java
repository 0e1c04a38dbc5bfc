package io.fabrictwin.collectors.gnmi;

import static io.fabrictwin.collectors.gnmi.decode.Notes.T0;
import static io.fabrictwin.collectors.gnmi.decode.Notes.inBytes;
import static io.fabrictwin.collectors.gnmi.decode.Notes.note;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.collectors.gnmi.decode.Notes;
import io.fabrictwin.collectors.gnmi.decode.Seen;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.SubscriptionMode;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.TargetStatus.State;
import io.grpc.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GnmiSessionTest {
    private static final String IN_BYTES = "box port e1 in_bytes";
    private static final Notification SAMPLE = inBytes(T0, "e1", 7);

    private final Seen seen = new Seen();
    private final Deque<AutoCloseable> running = new ArrayDeque<>();

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : running) {
            each.close();
        }
    }

    @Test
    void subscribesAgainAfterAnyEndOfTheStreamACleanOneToo() throws Exception {
        List<Status> ends = List.of(Status.OK, Status.UNAVAILABLE, Status.INTERNAL, Status.CANCELLED);
        AtomicInteger visits = new AtomicInteger();
        collect("", stream -> {
            int visit = visits.getAndIncrement();
            stream.send(inBytes(T0, "e1", visit)).sync().end(ends.get(visit % ends.size()));
        });
        Seen.await(() -> seen.series(IN_BYTES).size() > ends.size());
        assertThat(seen.series(IN_BYTES)).extracting(Seen.Value::text).startsWith("0", "1", "2", "3", "4");
    }

    @Test
    void aWatchdogEndsAStreamThatFellSilentAndTheWholeStateIsReadAgain() throws Exception {
        ScriptedBox box =
                collect("timeout: 500ms", stream -> stream.send(SAMPLE).sync());
        Seen.await(() -> seen.series(IN_BYTES).size() >= 2);
        seen.awaitStatus(status -> status.lastError().equals("no answer for 0.8 s"));
        assertThat(box.subscriptions).noneMatch(SubscriptionList::getUpdatesOnly);
    }

    @Test
    void dataBeforeTheSyncIsUsedAndAMissingSyncIsTold() throws Exception {
        collect("timeout: 300ms", stream -> stream.repeat(() -> stream.send(SAMPLE)));
        TargetStatus status = seen.awaitStatus(each -> each.lastError().contains("no sync_response"));
        assertThat(seen.series(IN_BYTES)).isNotEmpty();
        assertThat(status.state()).isNotEqualTo(State.SYNCED);
        assertThat(seen.all(TargetStatus.class)).anyMatch(each -> each.state() == State.CONNECTED);
    }

    @Test
    void emptyResponsesAreLivenessAndNothingElse() throws Exception {
        AtomicInteger onThisStream = new AtomicInteger();
        collect("timeout: 1s", stream -> {
            onThisStream.set(0);
            stream.send(SAMPLE).sync().repeat(() -> {
                stream.raw(new byte[0]).send(Notification.getDefaultInstance());
                onThisStream.incrementAndGet();
            });
        });
        // Silence would have ended the stream after 13 of them.
        Seen.await(() -> onThisStream.get() > 18);
        assertThat(seen.latest()).containsOnlyKeys(IN_BYTES);
        assertThat(seen.all(TargetStatus.class))
                .allMatch(status ->
                        status.counts().unmappedValues() + status.counts().badValues() == 0)
                .noneMatch(status -> status.lastError().contains("timestamps"));
    }

    @Test
    void undecodableBytesAreCountedAndTheStreamGoesOn() throws Exception {
        ScriptedBox box = collect(
                "", stream -> stream.raw(new byte[] {10, 99, 1}).send(SAMPLE).sync());
        TargetStatus status = seen.awaitStatus(each -> each.counts().mappedValues() == 1);
        assertThat(status.counts().badValues()).isEqualTo(1);
        assertThat(status.lastError()).contains("not valid gNMI");
        assertThat(box.subscriptions).hasSize(1);
    }

    @Test
    void unchangedValuesAreRestatedUnderSuppressRedundantAndHeartbeatsAreAskedFor() throws Exception {
        AtomicInteger moving = new AtomicInteger();
        ScriptedBox box = collect(
                "suppress-redundant: true",
                stream -> stream.send(SAMPLE)
                        .sync()
                        .repeat(() -> stream.send(inBytes(T0 + moving.incrementAndGet(), "e2", moving.get()))));
        Seen.await(() -> seen.series(IN_BYTES).size() >= 3);
        assertThat(seen.series(IN_BYTES)).containsOnly(new Seen.Value(IN_BYTES, T0, "7"));
        assertThat(box.subscriptions.get(0).getSubscriptionList())
                .allMatch(each -> each.getSuppressRedundant() && each.getHeartbeatInterval() == 60 * Notes.SECOND);
    }

    @Test
    void aPathThatIsSampledRarelyIsNotRestatedAtEverySample(@TempDir Path folder) throws Exception {
        Path profile = Files.writeString(
                folder.resolve("p.yaml"),
                "gnmi: {extends: emulator, subscribe: [{path: /links, min-interval: 1h}, {path: /interfaces}]}");
        collect(
                "suppress-redundant: true, profile: '" + profile + "'",
                stream -> stream.send(note(T0, "/links/link[name=f]/state", "up", true))
                        .sync()
                        .repeat(() -> stream.send(SAMPLE)));

        Seen.await(() -> seen.series(IN_BYTES).size() >= 5);

        assertThat(seen.series("box link f up")).hasSize(1);
    }

    @Test
    void aStateThatIsSentOnChangeStandsUntilItChanges(@TempDir Path folder) throws Exception {
        Path profile = Files.writeString(
                folder.resolve("p.yaml"),
                "gnmi: {extends: emulator, subscribe: [{path: /links, mode: on-change}, {path: /interfaces}]}");
        ScriptedBox box = collect(
                "profile: '" + profile + "'",
                stream -> stream.send(note(T0, "/links/link[name=f]/state", "up", true))
                        .sync()
                        .repeat(() -> stream.send(SAMPLE)));
        Seen.await(() -> seen.series("box link f up").size() >= 3);
        Subscription links = box.subscriptions.get(0).getSubscription(0);
        assertThat(links.getMode()).isEqualTo(SubscriptionMode.ON_CHANGE);
        assertThat(links.getHeartbeatInterval()).isPositive();
    }

    @Test
    void aMessagePastGrpcsUsualLimitIsTakenAndOnePastOursNamesTheSetting() throws Exception {
        Notification large = note(
                T0,
                "/interfaces/interface[name=e1]/state",
                "description",
                "x".repeat(8_200_000),
                "counters/in-octets",
                7);
        try (ScriptedBox box = new ScriptedBox(stream -> stream.send(large).sync())) {
            assertThat(Seen.of(box.source("insecure: true").probe("box").frames())
                            .latest())
                    .containsKey(IN_BYTES);
            assertThatThrownBy(() ->
                            box.source("insecure: true, max-msg-size: 4MiB").probe("box"))
                    .hasMessageMatching(
                            ".*a message of 82\\d{5} bytes is over the limit of 4194304; raise max-msg-size");
        }
    }

    @Test
    void pathsShareOneStreamAndOneThatIsRefusedTakesNoOtherDown() throws Exception {
        ScriptedBox box = collect("", stream -> {
            if (stream.request.toString().contains("qos")) {
                stream.end(Status.INVALID_ARGUMENT.withDescription("unknown path"));
            } else {
                stream.send(SAMPLE).sync();
            }
        });
        TargetStatus status = seen.awaitStatus(each -> each.state() == State.SYNCED);
        assertThat(status.lastError()).startsWith("refused /qos/").endsWith("(INVALID_ARGUMENT: unknown path)");
        assertThat(box.subscriptions)
                .extracting(SubscriptionList::getSubscriptionCount)
                .containsExactly(7, 1, 1, 1, 1, 1, 1, 1, 6);
        Seen.await(() -> box.openStreams.get() == 1);
    }

    @Test
    void aBoxThatTakesOneOriginToAStreamGetsAStreamForEach() throws Exception {
        try (ScriptedBox box = new ScriptedBox(stream -> {
            if (stream.request.getSubscriptionList().stream()
                    .anyMatch(each -> !each.getPath().getOrigin().isEmpty())) {
                stream.end(Status.UNIMPLEMENTED);
            } else {
                stream.send(SAMPLE).sync();
            }
        })) {
            assertThat(box.source("insecure: true, profile: emulator")
                            .probe("box")
                            .notes())
                    .isEmpty();
            assertThat(box.subscriptions.subList(box.subscriptions.size() - 2, box.subscriptions.size()))
                    .extracting(list -> list.getPrefix().getOrigin())
                    .containsExactlyInAnyOrder("", "fabric-twin");
        }
    }

    @Test
    void repliesAreMappedByTheirOwnPathsNotByWhatWasAskedFor(@TempDir Path folder) throws Exception {
        Path profile = Files.writeString(
                folder.resolve("p.yaml"), "gnmi: {extends: openconfig, subscribe: [{path: /junos/linecard}]}");
        try (ScriptedBox box = new ScriptedBox(stream ->
                stream.send(SAMPLE).send(note(T0, "/components", "x", 1)).sync())) {
            ProbeResult result =
                    box.source("insecure: true, profile: '" + profile + "'").probe("box");
            assertThat(Seen.of(result.frames()).latest()).containsOnlyKeys(IN_BYTES);
            assertThat(result.tally().unmappedExamples()).containsExactly("/components/x");
        }
    }

    @Test
    void aRefusedLoginIsNotTriedAgainSoonAndThePasswordIsNeverShown() throws Exception {
        ScriptedBox box = new ScriptedBox(ScriptedBox.Stream::sync);
        running.push(box);
        box.password = "right";
        running.push(box.collect("username: ops, password: s3cret", seen));
        TargetStatus status = seen.awaitStatus(each -> each.lastError().contains("login was refused"));
        assertThat(status.lastError()).contains("next attempt is in 300 s").doesNotContain("s3cret");
        seen.awaitStatus(later -> later.arrivalNs() > status.arrivalNs() + Notes.SECOND / 2);
        assertThat(box.headers).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "Unauthenticated, insecure: true, SONiC from 202511 wants a client certificate",
        "Authentication failed, insecure: true, EOS wants the username and password",
        "no, 'insecure: true, profile: iosxr', IOS XR wants the username and password",
        "no, insecure: true, check username and password"
    })
    void aRefusedLoginSaysWhatThatKindOfBoxWants(String refusal, String keys, String advice) throws IOException {
        try (ScriptedBox box = new ScriptedBox(ScriptedBox.Stream::sync)) {
            box.password = "right";
            box.refusal = given -> refusal;

            assertThatThrownBy(() -> box.source(keys).probe("box")).hasMessageContaining("); " + advice);
        }
    }

    @Test
    void aBoxThatListsAnEncodingAndRefusesItIsAskedInTheNext() throws IOException {
        try (ScriptedBox box = new ScriptedBox(stream -> {
            if (stream.request.getEncoding() == Encoding.PROTO) {
                stream.sync();
            } else {
                stream.end(Status.UNIMPLEMENTED.withDescription("gNMI: subscribe: unsupported encoding: JSON_IETF"));
            }
        })) {
            box.capabilities = CapabilityResponse.newBuilder()
                    .addAllSupportedEncodings(List.of(Encoding.JSON_IETF, Encoding.PROTO))
                    .build();

            assertThat(box.source("insecure: true, profile: iosxr").probe("box").identity())
                    .endsWith("in proto");
            assertThat(box.subscriptions).hasSize(2);
        }
    }

    @Test
    void aBoxAtItsLimitIsNotTakenToLackThePaths() throws IOException {
        try (ScriptedBox box =
                new ScriptedBox(stream -> stream.end(Status.RESOURCE_EXHAUSTED.withDescription("rate-limit")))) {
            assertThatThrownBy(
                            () -> box.source("insecure: true, profile: srlinux").probe("box"))
                    .hasMessageContaining("no room for a subscription");
            assertThat(box.subscriptions).hasSize(2);
        }
    }

    @Test
    void aClockYearsAheadShowsAsSkewAndMovesNoArrival() throws Exception {
        long aheadNs = Duration.ofDays(3650).toNanos();
        collect(
                "",
                stream -> stream.send(inBytes(System.currentTimeMillis() * 1_000_000 + aheadNs, "e1", 7))
                        .sync());
        TargetStatus status = seen.awaitStatus(each -> each.clockSkewNs() != null);
        assertThat(status.clockSkewNs()).isBetween(aheadNs - 60 * Notes.SECOND, aheadNs + Notes.SECOND);
        assertThat(seen.all(Frame.class).get(0).arrivalNs()).isLessThanOrEqualTo(status.arrivalNs());
    }

    @Test
    void tooManyPingsLengthensTheKeepaliveAndSaysWhy() throws Exception {
        // HTTP/2 frames: empty SETTINGS, then GOAWAY with ENHANCE_YOUR_CALM.
        byte[] frames = HexFormat.of()
                .parseHex("000000040000000000" + "000016070000000000" + "7fffffff0000000b"
                        + HexFormat.of().formatHex("too_many_pings".getBytes(UTF_8)));
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            String config = "{sample-interval: 100ms, insecure: true, targets: {'127.0.0.1:%d': {}}}";
            Collector collector = new Collector(
                    CollectorSettings.read(YamlFile.parse("config", config.formatted(server.getLocalPort()))),
                    seen::offer);
            running.push(collector);
            collector.start();
            server.setSoTimeout(60_000);
            for (int connections = 0; connections < 2 || !saidPingsAreFewer(); connections++) {
                assertThat(connections).isLessThan(10);
                Socket client = server.accept();
                running.push(client);
                client.getOutputStream().write(frames);
                client.shutdownOutput();
            }
        }
    }

    private boolean saidPingsAreFewer() {
        return seen.all(TargetStatus.class).stream()
                .anyMatch(status ->
                        status.lastError().matches(".*too_many_pings.; they are now (600|1200|2400|4800) s apart.*"));
    }

    private ScriptedBox collect(String keys, Consumer<ScriptedBox.Stream> script) throws IOException {
        ScriptedBox box = new ScriptedBox(script);
        running.push(box);
        running.push(box.collect(keys, seen));
        return box;
    }
}
