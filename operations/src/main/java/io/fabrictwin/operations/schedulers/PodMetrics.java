package io.fabrictwin.operations.schedulers;

import io.fabrictwin.formats.prometheus.SeriesSink;
import io.fabrictwin.formats.prometheus.TextExposition;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The pods on a page of kube-state-metrics. */
final class PodMetrics implements SeriesSink {
    private static final String LABEL = "label_";
    private static final Set<String> NAMES = Set.of(
            "kube_pod_info",
            "kube_pod_labels",
            "kube_pod_start_time",
            "kube_pod_completion_time",
            "kube_pod_status_phase",
            "kube_pod_container_resource_limits");

    private final Map<String, Pod> pods = new LinkedHashMap<>();

    private PodMetrics() {}

    static List<Pod> read(InputStream page) throws IOException {
        PodMetrics metrics = new PodMetrics();
        TextExposition.read(page, metrics);
        return List.copyOf(metrics.pods.values());
    }

    @Override
    public boolean wants(String name) {
        return NAMES.contains(name);
    }

    @Override
    public void accept(String name, Map<String, String> labels, double value, long timeNs) {
        String namespace = labels.getOrDefault("namespace", "default");
        Pod pod = pods.computeIfAbsent(namespace + "/" + labels.get("pod"), unused -> new Pod(namespace));
        switch (name) {
            case "kube_pod_info" -> {
                pod.node = labels.getOrDefault("node", "");
                pod.ownerKind = labels.getOrDefault("created_by_kind", "");
                pod.ownerName = labels.getOrDefault("created_by_name", "");
            }
            case "kube_pod_labels" ->
                labels.forEach((key, text) ->
                        pod.labels.put(key.startsWith(LABEL) ? key.substring(LABEL.length()) : "", text));
            case "kube_pod_start_time" -> pod.start = Instant.ofEpochMilli((long) (value * 1000));
            case "kube_pod_completion_time" -> pod.end = Instant.ofEpochMilli((long) (value * 1000));
            case "kube_pod_status_phase" -> pod.phase = value == 1 ? labels.getOrDefault("phase", "") : pod.phase;
            default ->
                pod.usesGpus |= value > 0 && labels.getOrDefault("resource", "").contains("gpu");
        }
    }

    /** A pod that lacks its node or start for it counts as not started. */
    @Override
    public void bad(String problem) {}
}
