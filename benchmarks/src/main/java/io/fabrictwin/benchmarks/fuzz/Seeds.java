package io.fabrictwin.benchmarks.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.collectors.mapping.GnmiPaths;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.recording.RecordingInfo;
import io.fabrictwin.schemas.recording.RecordingWriter;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.gnmi.Decimal64;
import io.fabrictwin.schemas.wire.gnmi.Notification;
import io.fabrictwin.schemas.wire.gnmi.SubscribeResponse;
import io.fabrictwin.schemas.wire.gnmi.TypedValue;
import io.fabrictwin.schemas.wire.gnmi.Update;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Good input for each parser, from which the fuzzer starts. */
final class Seeds {
    static final long NOW_NS = 1_790_000_000_000_000_000L;

    private static final long SECOND_NS = 1_000_000_000L;
    private static final Scope SCOPE = new Scope("fabric", "live");
    private static final String COUNTERS = "/interfaces/interface[name=et-0/1]/state/counters";

    private Seeds() {}

    static List<byte[]> of(Parser parser) {
        return switch (parser) {
            case TABLE -> texts("""
                    time,device,kind,name,metric,value
                    2026-09-21T14:13:20.25Z,a,device,,role,leaf
                    2026-09-21 16:13:20+02:00,a,link,"f,0",peer,b|f0
                    21.09.2026 14:13:21,b,voq,a|p|0,out_bytes,"1,234,567"
                    1790000002000,b,port,p,speed_bps,4E+11
                    """, """
                    A title
                    Device;Kind;Name;Metric;Value;Time
                    a;port;p;in_bytes;1;10
                    b;port;p;in_bytes;1;900
                    c;port;p;up;UP;12
                    a;port;p;in_bytes;2;20
                    b;port;p;in_bytes;2;910
                    c;port;p;up;0;22
                    a;port;p;in_bytes;3;30
                    """);
            case LINES -> texts("""
                    ports,source=a,name=et\\ 1,path=/interfaces/interface/state counters/in_octets=42i,oper_status="UP" 1790000000000000000
                    ports,source=a,name=et\\ 1,path=/interfaces/interface/state counters/in_octets=43u,x=1.5e3,y=t 1790000001000000000
                    """, """
                    /links/link/state,source=192.0.2.1,name=f0 peer="b|f0",up=true,in_cells=7i 1790000000
                    """);
            case JSON -> texts("""
                    [{"name":"s","timestamp":1790000000000000000,"tags":{"source":"a:57400","interface_name":"p"},
                     "values":{"/interfaces/interface/state/counters/in-octets":"42","/qos/queues/queue.0/name":"q"}},
                     {"name":"s","tags":{"source":"a","interface_name":"p"},"deletes":["/interfaces/interface"]}]
                    """, """
                    {"source":"a","timestamp":1790000000000,"target":"COUNTERS_DB","prefix":"COUNTERS_PORT_NAME_MAP",
                     "updates":[{"Path":"","values":{"":{"Ethernet0":"oid:0x1"}}}],"deletes":["x[y=z]"]}
                    {"sync-response":true}
                    """, """
                    {"update":{"timestamp":"1790000000000000000","prefix":{"target":"a","elem":[{"name":"links"},
                     {"name":"link","key":{"name":"f"}},{"name":"state"}]},"update":[{"val":{"jsonIetfVal":"eyJ1cCI6dHJ1ZX0="}},
                     {"path":{"element":["flaps"]},"val":{"decimalVal":{"digits":"120","precision":1}}}]}}
                    """, """
                    {"metrics":[{"name":"s","tags":{"source":"a","name":"p","path":"/interfaces/interface/state/counters"},
                     "fields":{"in_octets":42,"out_octets":1.5e3},"timestamp":1790000000.5}]}
                    """);
            case GNMI -> responses();
            case PATH -> texts("openconfig:" + COUNTERS, "/m:a[k=v\\]][l=x/y]/[n=1]/b\\/c");
            case RECORD ->
                records().stream()
                        .map(record -> TelemetryCodec.encode(SCOPE, record))
                        .toList();
            case RECORDING -> Blocks.seeds();
            case YAML -> texts("""
                    fabric: a
                    transport: ecmp
                    hardware: {base-latency-ns: 3635, pause-threshold-bytes: 8MB}
                    sample-interval: 1.5s
                    snmp: &v3 {username: u, auth-password: "${WORD}-word", priv-password: long-word, auth-protocol: SHA-256}
                    targets:
                      a: {address: "a:57400", insecure: true, profile: sonic, snmp: {<<: *v3, links: 'fab.*', retries: 1}}
                    """, """
                    description: A box.
                    gnmi:
                      extends: openconfig
                      subscribe: [{path: /links, min-interval: 1s}]
                      rules:
                        - path: /links/link[name={name}]/state
                          kind: link
                          name: "{name}"
                          values: {peer: peer, speed_bps: {from: speed, scale: 1e6}, up: {from: s, map: {UP: 1, "*": 0}}}
                    """, """
                    fabric: small
                    duration: 10s
                    jobs: [{workload: permutation, size: 24MB, compute: 3ms}]
                    faults: [{kind: link-down, part: 'ncp-1|fab-0', at: 4s, for: 5s}]
                    """);
        };
    }

    static byte[] recording() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RecordingWriter writer = RecordingWriter.start(
                bytes, new RecordingInfo(SCOPE, "a seed", Config.defaults().settings()))) {
            for (Telemetry record : records()) {
                writer.write(record);
            }
            writer.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static List<Telemetry> records() {
        List<Telemetry> records = new ArrayList<>();
        for (long nowNs = NOW_NS; nowNs < NOW_NS + 2 * SECOND_NS; nowNs += SECOND_NS) {
            records.add(Tick.regular("c", nowNs, SECOND_NS));
            records.add(new FrameBuilder("a")
                    .put(Kind.DEVICE, "", nowNs, Metric.ROLE, "leaf")
                    .put(Kind.LINK, "f0", nowNs, Metric.PEER, "b|f0")
                    .put(Kind.LINK, "f1", nowNs + 5, Metric.IN_CELLS, nowNs / 7)
                    .put(Kind.VOQ, "b|p|0", nowNs, Metric.DEPTH_BYTES, -1)
                    .gone(Kind.PORT, "p")
                    .build("c", nowNs));
            records.add(new TargetStatus(
                    "c", nowNs, "a", "gnmi", TargetStatus.State.SYNCED, nowNs, 5L, TargetStatus.Counts.NONE, "late"));
        }
        records.add(new Tick("c", NOW_NS + 2 * SECOND_NS, SECOND_NS, Tick.Type.END));
        return records;
    }

    private static List<byte[]> responses() {
        TypedValue.Builder value = TypedValue.newBuilder();
        Decimal64 decimal =
                Decimal64.newBuilder().setDigits(120).setPrecision(1).build();
        return List.of(
                response(
                        COUNTERS,
                        update("in-octets", value.setUintVal(7)),
                        update("out-octets", value.setDecimalVal(decimal)),
                        update("in-fcs-errors", value.setDoubleVal(3))),
                response(
                        "fabric-twin:/links/link[name=f0]/state",
                        update("peer", value.setStringVal("b|f0")),
                        update("up", value.setBoolVal(true))),
                response("/", update("interfaces", value.setJsonIetfVal(ByteString.copyFromUtf8("""
                        {"interface":[{"name":"p","state":{"oper-status":"UP","counters":{"in-octets":"7"}}}]}""")))),
                response(
                        "/",
                        update(
                                "COUNTERS_PORT_NAME_MAP",
                                value.setJsonVal(ByteString.copyFromUtf8("{\"Ethernet0\":\"oid:0x1\"}"))),
                        update(
                                "COUNTERS",
                                value.setJsonVal(ByteString.copyFromUtf8(
                                        "{\"oid:0x1\":{\"SAI_PORT_STAT_IF_IN_OCTETS\":\"7\"}}")))));
    }

    private static Update update(String path, TypedValue.Builder value) {
        return Update.newBuilder().setPath(GnmiPaths.parse(path)).setVal(value).build();
    }

    private static byte[] response(String prefix, Update... updates) {
        return SubscribeResponse.newBuilder()
                .setUpdate(Notification.newBuilder()
                        .setTimestamp(NOW_NS)
                        .setPrefix(GnmiPaths.parse(prefix))
                        .addAllUpdate(List.of(updates))
                        .addDelete(GnmiPaths.parse("gone")))
                .build()
                .toByteArray();
    }

    private static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }
}
