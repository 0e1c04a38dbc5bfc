package io.fabrictwin.benchmarks.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.emulator.dialect.fboss.FbossBox;
import io.fabrictwin.emulator.live.DeviceReader;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.formats.recording.RecordingInfo;
import io.fabrictwin.formats.recording.RecordingWriter;
import io.fabrictwin.gnmi.wire.Decimal64;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.gnmi.wire.Update;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
            case HOST -> texts("""
        # TYPE node_ethtool_received_prio3_pause_duration untyped
        node_ethtool_received_prio3_pause_duration{device="eth0",instance="a:9100"} 1.5e+06 1790000000000
        node_network_info{address="0c:42:a1:00:00:01",device="e\\"0"} 1 1790000000.5 # {trace="x"} 1
        DCGM_FI_DEV_SM_CLOCK{gpu="0", Hostname="a",} NaN 1790000000000
        """, """
        {"status":"success","data":{"resultType":"matrix","result":[{"metric":{"__name__":"node_boot_time_seconds",
         "instance":"[::1]:9100"},"values":[[1790000000.5,"17"],[1790000015,"+Inf"]]}]}}
        """, """
        {"header":{"id":"0x1","rank":2,"nnodes":2},"metadata":{"inspector_output_format_version":"v4.0","hostname":"a",\
        "dump_timestamp_us":1790000000000000},"coll_perf":{"coll":"AllReduce","coll_msg_size_bytes":9,"coll_exec_time_us":61}}
        """, """
        # nThread 1 nGpus 1
        #  Rank  0 Group  0 Pid 7 on a device  0 [0x00] H100
        [1,0]<stdout>: 1024 256 float sum -1 36.07 0.03 0.05 0 35.7 0.03 0.05 0 2026-09-21 14:13:20
        """);
            case FBOSS -> List.of(fbossSamples());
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

    /** Three samples of an emulated leaf, a minute apart. */
    private static byte[] fbossSamples() {
        Scenario scenario = ScenarioFile.parse("seed", """
        fabric: {leaves: 2, ports-per-leaf: 1, elements: 1}
        jobs: [{workload: permutation, size: 240MB, compute: 300ms}]
        """);
        LiveFabric fabric = new LiveFabric(scenario, NOW_NS, true);
        FbossBox box = FbossBox.all(scenario.topology(), false).get(0);
        StringBuilder text = new StringBuilder();
        try (DeviceReader reader = fabric.open(0)) {
            for (int minute = 1; minute <= 3; minute++) {
                fabric.advanceTo(minute * 60L * SECOND_NS);
                box.poll(Objects.requireNonNull(reader.readWhole()));
                text.append(box.print());
            }
        }
        return text.toString().getBytes(UTF_8);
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
