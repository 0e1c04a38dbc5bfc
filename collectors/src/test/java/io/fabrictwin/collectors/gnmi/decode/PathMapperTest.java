package io.fabrictwin.collectors.gnmi.decode;

import static io.fabrictwin.collectors.gnmi.decode.Notes.SECOND;
import static io.fabrictwin.collectors.gnmi.decode.Notes.T0;
import static io.fabrictwin.collectors.gnmi.decode.Notes.delete;
import static io.fabrictwin.collectors.gnmi.decode.Notes.inBytes;
import static io.fabrictwin.collectors.gnmi.decode.Notes.json;
import static io.fabrictwin.collectors.gnmi.decode.Notes.note;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.gnmi.state.TimestampUnit;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.gnmi.wire.Decimal64;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.ScalarArray;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathMapperTest {
    private static final String IN_BYTES = "box port e1 in_bytes";
    private static final String LINK = "/links/link[name=f1]/state";

    private final Mapped box = new Mapped("emulator");

    @Test
    void aSampleOfManyNotificationsIsOneFrame() {
        box.sample(
                IntStream.range(0, 100).mapToObj(i -> inBytes(T0, "e" + i, i)).toArray(Notification[]::new));
        assertThat(box.seen.all(Frame.class))
                .singleElement()
                .extracting(Frame::valueCount)
                .isEqualTo(100);
        assertThat(box.tally.counts().mappedValues()).isEqualTo(100);
    }

    @Test
    void changesBetweenTwoFramesAreAllKeptButWithinANotificationTheLastWins() {
        box.sample(note(T0, LINK, "up", true, "up", false), note(T0 + 1, LINK, "up", true));
        assertThat(box.seen.series("box link f1 up"))
                .extracting(Seen.Value::text)
                .containsExactly("0", "1");
    }

    @Test
    void aRepeatedLastChangeStampIsPassedOnWithItsOwnTime() {
        long dayAgo = T0 - 86_400 * SECOND;
        box.sampleAt(T0, inBytes(dayAgo, "e1", 7));
        box.sampleAt(T0 + SECOND, inBytes(dayAgo, "e1", 7));
        assertThat(box.seen.series(IN_BYTES)).extracting(Seen.Value::timeNs).containsExactly(dayAgo, dayAgo);
        assertThat(box.seen.all(Frame.class)).extracting(Frame::arrivalNs).containsExactly(T0, T0 + SECOND);
    }

    @ParameterizedTest
    @ValueSource(longs = {T0 / 1_000, T0 / 1_000_000, T0 / SECOND, 0, -5})
    void stampsInOtherUnitsOrMissingAreRepairedAndCounted(long stamp) {
        box.sample(inBytes(stamp, "e1", 7));
        assertThat(box.seen.series(IN_BYTES)).extracting(Seen.Value::timeNs).containsExactly(T0);
        assertThat(box.mapper.repairedStamps()).isEqualTo(1);
    }

    @Test
    void aTargetCanOverrideTheUnitOfItsStamps() {
        Mapped unset = new Mapped(
                "box",
                "openconfig",
                new MappingOptions(TimestampUnit.NS, 100, 0, Map.of(), Duration.ZERO),
                new Directory());
        unset.sample(inBytes(T0 / 1_000_000, "e1", 7));
        assertThat(unset.seen.series(IN_BYTES)).extracting(Seen.Value::timeNs).containsExactly(T0 / 1_000_000);
    }

    @Test
    void jitteredStampsAreKeptSoThatRatesUseRealElapsedTime() {
        box.sample(inBytes(T0 + 13, "e1", 7));
        box.sample(inBytes(T0 + 11 * SECOND + 7, "e1", 9));
        assertThat(box.seen.series(IN_BYTES))
                .extracting(Seen.Value::timeNs)
                .containsExactly(T0 + 13, T0 + 11 * SECOND + 7);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "|/interfaces/interface[name=e1]/state/counters/in-octets",
                "rfc7951:/|/openconfig-interfaces:interfaces/interface[name=e1]/state/counters/in-octets",
                "openconfig-interfaces:/interfaces/interface[name=e1]|state/counters/in-octets",
                "/openconfig\\:/oc:oc-if:interfaces/oc-if:interface[oc-if:name=e1]/state/counters/in-octets|",
                "/interfaces/interface|/[name=e1]/state/counters/in-octets"
            })
    void originsModulesAndNamelessElementsDoNotHideAPath(String prefixAndPath) {
        String[] parts = prefixAndPath.split("\\|", -1);
        assertThat(box.sample(note(T0, parts[0], parts[1], 7))).containsExactly(Map.entry(IN_BYTES, "7"));
    }

    @Test
    void readsTheRetiredPathAndValueFields() {
        Notification.Builder old = Notification.newBuilder().setTimestamp(T0);
        old.addUpdateBuilder()
                .setPath(Path.newBuilder()
                        .addAllElement(List.of("interfaces", "interface[name=e1]", "state", "counters", "in-octets")))
                .getValueBuilder()
                .setValue(ByteString.copyFromUtf8("7"));
        assertThat(box.sample(old.build())).containsEntry(IN_BYTES, "7");
    }

    @Test
    void keysAreToldApartByTheirElement() {
        String queue = "/qos/interfaces/interface[interface-id=%s]/input/virtual-output-queues/"
                + "voq-interface[name=e9]/queues/queue[name=3]/state";
        assertThat(box.sample(
                        note(T0, queue.formatted("e1"), "transmit-octets", 5),
                        note(T0, queue.formatted("e2"), "transmit-octets", 6)))
                .containsExactly(Map.entry("box voq box|e9|3 out_bytes", "11"));
    }

    @Test
    void aSiblingLeafNamesAPortThatHasNoKey() {
        String counters = "/interfaces/interface/state/counters";
        assertThat(box.sample(note(T0, counters, "in-octets", 1, "name", "e1", "in-octets", 2, "name", "e2")))
                .isEqualTo(Map.of(IN_BYTES, "1", "box port e2 in_bytes", "2"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "/|{'oc:interfaces':{'interface':[{'state':{'counters':{'in-octets':'7'}},'name':'e1'}]}}",
                "/interfaces/interface|[{'name':'e1','state':{'counters':{'in-octets':7}}}]",
                "/interfaces/interface|{'interface':[{'name':'e1','state':{'counters':{'in-octets':7}}}]}",
                "/interfaces/interface/state|{'name':'e1','counters':{'in-octets':7}}",
                "/interfaces/interface[name=e1]|{'state':{'counters':{'in-octets':7,'in-pkts':[1,2]}}}"
            })
    void jsonSubtreesGiveUpTheirLeaves(String path, String subtree) {
        assertThat(box.sample(note(T0, "", path, json(subtree)))).containsExactly(Map.entry(IN_BYTES, "7"));
    }

    @Test
    void countersInTextAreExactAndANumericLookingNameStaysText() {
        String max = "18446744073709551615";
        assertThat(box.sample(
                        inBytes(T0, "007", max),
                        inBytes(T0, "e1", json("'9007199254740993'")),
                        inBytes(T0, "e2", json(max)),
                        note(T0, LINK, "peer", "0010|1e3")))
                .isEqualTo(Map.of(
                        "box port 007 in_bytes",
                        max,
                        IN_BYTES,
                        "9007199254740993",
                        "box port e2 in_bytes",
                        max,
                        "box link f1 peer",
                        "0010|1e3"));
    }

    @Test
    void everyArmOfTypedValueIsRead() {
        List<TypedValue.Builder> arms = List.of(
                TypedValue.newBuilder().setStringVal("400"),
                TypedValue.newBuilder().setAsciiVal("400\n"),
                TypedValue.newBuilder().setIntVal(400),
                TypedValue.newBuilder().setUintVal(400),
                TypedValue.newBuilder().setFloatVal(400f),
                TypedValue.newBuilder().setDoubleVal(400.2),
                TypedValue.newBuilder()
                        .setDecimalVal(Decimal64.newBuilder().setDigits(40_000).setPrecision(2)),
                TypedValue.newBuilder().setBytesVal(ByteString.fromHex("43c80000")),
                TypedValue.newBuilder().setJsonVal(ByteString.copyFromUtf8("4e2")),
                json("'Q8gAAA=='").toBuilder(),
                TypedValue.newBuilder().setLeaflistVal(ScalarArray.newBuilder().addElement(Notes.value(400))));
        arms.forEach(arm -> box.sample(note(T0, LINK, "speed-bps", arm.build())));
        assertThat(box.seen.values())
                .hasSameSizeAs(arms)
                .allMatch(value -> value.text().equals("400"));
    }

    @Test
    void aValueOfTheWrongTypeIsSkippedAndCountedAndTheRestIsKept() {
        List<Object> wrong = List.of(
                "unlimited",
                "NaN",
                "18446744073709551616",
                "1.5",
                "9".repeat(5000),
                json("{'in-octets'"),
                json("[1, 2]"),
                TypedValue.newBuilder().setIntVal(-1).build(),
                TypedValue.newBuilder().setDoubleVal(Double.POSITIVE_INFINITY).build(),
                TypedValue.newBuilder().setDoubleVal(1.2e17).build(),
                TypedValue.newBuilder()
                        .setProtoBytes(ByteString.fromHex("0801"))
                        .build());
        wrong.forEach(value -> box.sample(note(T0, LINK, "in-bytes", value, "out-bytes", 3)));
        assertThat(box.seen.values())
                .hasSameSizeAs(wrong)
                .allMatch(value -> value.key().endsWith("out_bytes"));
        assertThat(box.tally.counts()).isEqualTo(new TargetStatus.Counts(wrong.size(), 0, wrong.size(), 0));
        assertThat(box.tally.badExamples().get(0)).isEqualTo(LINK + "/in-bytes: 'unlimited' is not a finite number");
    }

    @Test
    void whatNoRuleReadsIsCountedWithAnExample() {
        box.sample(note(T0, "/acl/entry[name=a]", "state", json("{'x':1,'y':{'z':2}}")), inBytes(T0, "Loopback0", 1));
        assertThat(box.seen.values()).isEmpty();
        assertThat(box.tally.counts().unmappedValues()).isEqualTo(3);
        assertThat(box.tally.unmappedExamples()).contains("/acl/entry/state");
    }

    @Test
    void deletesApplyToWholeSubtreesAndGoneIsNotZero() {
        box.sample(inBytes(T0, "e1", 1), inBytes(T0, "e2", 2), note(T0, "/ports/port[name=e1]/state", "flaps", 0));
        box.sample(delete(T0, "/interfaces/interface"), delete(T0, "/"));
        assertThat(box.seen.gone()).as("e1 still has its flaps").containsExactly("e2");
        box.sample(delete(T0, "/ports/port[name=*]"));
        assertThat(box.seen.gone()).containsExactly("e2", "e1");
        assertThat(box.seen.values()).hasSize(3);
        assertThat(box.sample(inBytes(T0, "e1", 9))).containsEntry(IN_BYTES, "9");
    }

    @Test
    void whatIsNeverDeletedExpiresByAge() {
        box.sampleAt(T0, inBytes(T0, "e1", 1), inBytes(T0, "e2", 1));
        box.sampleAt(T0 + 9 * SECOND, inBytes(T0, "e1", 1));
        box.mapper.expire(T0 + SECOND);
        box.sample();
        assertThat(box.seen.gone()).containsExactly("e2");
    }

    @Test
    void anAtomicNotificationRemovesWhatItLeavesOut() {
        box.sample(note(T0, "/links", "link[name=a]/state/up", true, "link[name=b]/state/up", true));
        box.sample(note(T0, "/links", "link[name=b]/state/up", true).toBuilder()
                .setAtomic(true)
                .build());
        assertThat(box.seen.gone()).containsExactly("a");
    }

    @Test
    void seriesAndJsonDepthHaveLimits() {
        Mapped small = new Mapped(
                "box",
                "openconfig",
                new MappingOptions(TimestampUnit.AUTO, 41, 0, Map.of(), Duration.ZERO),
                new Directory());
        for (int sample = 0; sample < 2; sample++) {
            small.sample(IntStream.range(0, 500)
                    .mapToObj(i -> inBytes(T0, "e" + i, i))
                    .toArray(Notification[]::new));
        }
        assertThat(small.seen.values()).hasSize(20);
        assertThat(small.tally.badExamples()).singleElement().asString().contains("41 paths (max-series)");

        box.sample(note(T0, "", "/interfaces", json("{'a':".repeat(100_000))));
        assertThat(box.tally.badExamples()).singleElement().asString().contains("64 levels");
    }

    @Test
    void damagedMessagesCostOnlyThemselves() {
        byte[] good = SubscribeResponse.newBuilder()
                .setUpdate(note(
                        T0,
                        "/links",
                        "link[name=f1]/state/up",
                        true,
                        "link",
                        json("[{'name':'f2','state':{'flaps':1}}]")))
                .build()
                .toByteArray();
        SplittableRandom random = new SplittableRandom(12);
        for (int i = 0; i < 3000; i++) {
            byte[] damaged = good.clone();
            damaged[random.nextInt(good.length)] = (byte) random.nextInt();
            box.mapper.response(damaged, good.length - random.nextInt(2), T0);
        }
        assertThat(box.tally.counts().badValues()).isPositive();
        assertThat(box.sample(inBytes(T0, "e1", 7))).containsEntry(IN_BYTES, "7");
    }
}
