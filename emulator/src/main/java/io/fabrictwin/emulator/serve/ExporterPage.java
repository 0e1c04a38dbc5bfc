package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.live.HostState;
import io.fabrictwin.emulator.topology.HostLayout;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/** A host as node_exporter with NVIDIA's NICs, the DCGM exporter and NCCL Inspector would show it, on one page. */
public final class ExporterPage {
    private static final int PRIORITY = 3;

    private final HostState host;
    private final StringBuilder text = new StringBuilder();

    private ExporterPage(HostState host) {
        this.host = host;
    }

    public static String of(HostState host) {
        return new ExporterPage(host).write();
    }

    private String write() {
        family("node_boot_time_seconds", "gauge");
        text.append("node_boot_time_seconds ").append((double) host.bootTimeS()).append('\n');
        IntFunction<String> nic = rail -> "device=\"" + HostLayout.nic(rail) + "\"";
        IntFunction<String> rdma = rail -> "device=\"mlx5_" + rail + "\",port=\"1\"";
        IntFunction<String> gpu = rail -> "gpu=\"" + rail + "\",Hostname=\"" + host.name() + "\"";
        rails("node_network_up", "gauge", nic, rail -> rail.up() ? 1 : 0);
        rails("node_network_carrier_down_changes_total", "counter", nic, counter(Metric.FLAPS, 1));
        rails("node_ethtool_received_bytes_phy", "untyped", nic, counter(Metric.IN_BYTES, 1));
        rails("node_ethtool_transmitted_bytes_phy", "untyped", nic, counter(Metric.OUT_BYTES, 1));
        rails("node_ethtool_received_discards_phy", "untyped", nic, counter(Metric.DROPPED_PACKETS, 1));
        rails("node_ethtool_received_prio" + PRIORITY + "_pause", "untyped", nic, counter(Metric.PFC_IN_FRAMES, 1));
        rails("node_ethtool_transmitted_prio" + PRIORITY + "_pause", "untyped", nic, counter(Metric.PFC_OUT_FRAMES, 1));
        rails(
                "node_ethtool_received_prio" + PRIORITY + "_pause_duration",
                "untyped",
                nic,
                counter(Metric.PFC_IN_NS, 1000));
        rails(
                "node_ethtool_transmitted_prio" + PRIORITY + "_pause_duration",
                "untyped",
                nic,
                counter(Metric.PFC_OUT_NS, 1000));
        rails("node_infiniband_packet_sequence_errors_total", "counter", rdma, counter(Metric.SEQUENCE_ERRORS, 1));
        rails("node_infiniband_roce_adp_retransmits_total", "counter", rdma, counter(Metric.RETRANSMITS, 1));
        rails("DCGM_FI_DEV_SM_CLOCK", "gauge", gpu, HostState.Rail::clockMhz);
        rails("DCGM_FI_DEV_XID_ERRORS", "gauge", gpu, rail -> 0);
        rails("DCGM_FI_DEV_THERMAL_VIOLATION", "counter", gpu, counter(Metric.THROTTLED_NS, 1));
        host.collectives().forEach(this::collective);
        return text.toString();
    }

    private void collective(HostState.Timing timing) {
        long megabytes = timing.step().sizeBytes() >> 20;
        text.append("nccl_collective_exec_time_microseconds{node=\"")
                .append(host.name())
                .append("\",gpu=\"GPU")
                .append(timing.rail())
                .append("\",comm_name=\"")
                .append(label(timing.job().name()))
                .append("\",n_nodes=\"")
                .append(timing.jobHosts())
                .append("\",nranks=\"")
                .append(timing.job().ranks())
                .append("\",collective=\"");
        for (String word : timing.step().workload().name().split("_", -1)) {
            text.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
        }
        text.append("\",message_size=\"")
                .append(megabytes)
                .append('-')
                .append(megabytes + 1)
                .append("MB\"} ")
                .append((float) (timing.meanNs() / 1000))
                .append('\n');
    }

    static String label(String value) {
        return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }

    private void rails(String name, String type, IntFunction<String> labels, ToLongFunction<HostState.Rail> value) {
        family(name, type);
        for (int rail = 0; rail < host.rails().size(); rail++) {
            text.append(name)
                    .append('{')
                    .append(labels.apply(rail))
                    .append("} ")
                    .append(value.applyAsLong(host.rails().get(rail)))
                    .append('\n');
        }
    }

    private void family(String name, String type) {
        text.append("# TYPE ").append(name).append(' ').append(type).append('\n');
    }

    private static ToLongFunction<HostState.Rail> counter(Metric metric, long unit) {
        return rail -> rail.counters().getOrDefault(metric, 0L) / unit;
    }
}
