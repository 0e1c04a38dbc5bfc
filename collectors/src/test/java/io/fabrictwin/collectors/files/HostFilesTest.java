package io.fabrictwin.collectors.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.formats.table.SampleTableWriter;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostFilesTest {
    private static final Path CAPTURES = Path.of("../../shared/captures/hosts");

    @TempDir
    Path folder;

    @Test
    void nodeExportersPrioritiesAreAddedUpForNvidiaAndBroadcom() throws IOException {
        assertThat(samples(write("gpu-7.prom", """
    node_ethtool_received_prio3_pause_duration{device="eth0"} 1.5e+06
    node_ethtool_received_prio4_pause_duration{device="eth0"} 2
    node_ethtool_received_prio3_pause_transition{device="eth0"} 9
    node_ethtool_pfc_pri3_transmitted_duration_us{device="eth1"} 4
    node_network_up{device="veth12"} 1
    node_infiniband_packet_sequence_errors_total{device="mlx5_0",port="1"} 2
    node_infiniband_out_of_sequence_packets_received_total{device="mlx5_0",port="1"} 3
    rpingmesh_network_rtt_ns_bucket{source_tor="a",target_tor="b",le="5000"} 8
    """)))
                .containsExactlyInAnyOrder(
                        "gpu-7,nic,eth0,pfc_in_ns,1500002000",
                        "gpu-7,nic,eth1,pfc_out_ns,4000",
                        "gpu-7,nic,mlx5_0,sequence_errors,5",
                        "a,probe,a|b|5000,probes,8");
    }

    @Test
    void aRangeQueryKeepsItsHostsAndTimes() throws IOException {
        Path file = write("answer.json", """
    {"status":"success","data":{"resultType":"matrix","result":[
    {"metric":{"__name__":"DCGM_FI_DEV_SM_CLOCK","gpu":"3","Hostname":"gpu-1","instance":"10.0.0.1:9400"},
     "values":[[1790000000.25,"1980"],[1790000015.25,"2147483634"],[1790000030.25,"900"]]}]}}""");

        assertThat(rows(file))
                .containsExactly(
                        "2026-09-21T14:13:20.250Z,gpu-1,gpu,3,clock_mhz,1980",
                        "2026-09-21T14:13:50.250Z,gpu-1,gpu,3,clock_mhz,900");
        assertThatThrownBy(() -> rows(write("cut.json", Files.readString(file).substring(0, 150))))
                .hasMessageContaining("cut.json: is cut short");
    }

    @Test
    void inspectorsCollectivesBecomeMeansAndThoseWithinAHostAreLeftOut() throws IOException {
        String line = """
    {"header":{"id":"0x1","rank":2,"nnodes":%d},"metadata":{"inspector_output_format_version":"v4.0","hostname":"gpu-2",\
    "dump_timestamp_us":1790000000000000},"coll_perf":{"coll":"AllReduce","coll_msg_size_bytes":9,"coll_exec_time_us":%d}}
    """;

        assertThat(samples(write(
                        "a.log", line.formatted(2, 10) + "{cut\n" + line.formatted(2, 20) + line.formatted(1, 999))))
                .containsExactly("gpu-2,collective,rank-2|0x1|AllReduce|9,duration_ns,15000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
    nccl-tests-allreduce-1node.log;         32; localhost,collective,nccl-tests|8589934592,duration_ns,63896000
    nccl-tests-alltoall-1node.log;          29; localhost,collective,nccl-tests|4194304,duration_ns,96440
    nccl-tests-allreduce-2node-excerpt.log; 6;  nccl-tests-allreduce-2node-excerpt,collective,nccl-tests|2147483648,duration_ns,9197500
    node-exporter-infiniband.prom;          3;  node-exporter-infiniband,nic,mlx4_0,in_bytes,18527668
    dcgm-exporter.prom;                     1;  dcgm-exporter,gpu,0,clock_mhz,139
    """)
    void publicCapturesAreRead(String name, int count, String sample) throws IOException {
        assumeTrue(Files.isDirectory(CAPTURES), "the captures are not beside the clone");

        assertThat(samples(CAPTURES.resolve(name))).hasSize(count).contains(sample);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static List<String> samples(Path file) throws IOException {
        return rows(file).stream()
                .map(row -> row.substring(row.indexOf(',') + 1))
                .toList();
    }

    private static List<String> rows(Path file) throws IOException {
        StringWriter text = new StringWriter();
        SampleTableWriter table = new SampleTableWriter(text);
        try (TelemetrySource source = Recordings.open(List.of(file))) {
            for (Telemetry record; (record = source.next()) != null; ) {
                if (record instanceof Frame frame) {
                    table.write(frame);
                }
            }
        }
        table.flush();
        return text.toString().lines().filter(row -> !row.startsWith("time,")).toList();
    }
}
