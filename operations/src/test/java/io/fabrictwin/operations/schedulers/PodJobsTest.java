package io.fabrictwin.operations.schedulers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodJobsTest {
    private static final String KUBEFLOW = "\"training.kubeflow.org/job-name\": \"llm\"";

    @TempDir
    Path folder;

    @Test
    void kubectlsPodsAreGroupedWithoutLaunchersAndReplacedPods() throws IOException {
        String pods = String.join(
                ",",
                pod(KUBEFLOW, "cpu-1", 0, "Running", 0),
                pod(KUBEFLOW, "gpu-1", 8, "Running", 1),
                pod(KUBEFLOW, "gpu-2", 8, "Failed", 1),
                pod(KUBEFLOW, "gpu-3", 8, "Running", 5),
                pod("\"volcano.sh/job-name\": \"moe\"", "gpu-4", 8, "Succeeded", 2),
                pod("\"jobset.sigs.k8s.io/jobset-name\": \"waits\"", "", 8, "Pending", 0),
                pod("\"app\": \"web\"", "cpu-1", 0, "Running", 0));

        JobListing listing = read("{\"apiVersion\": \"v1\", \"items\": [" + pods + "], \"kind\": \"List\"}");

        assertThat(listing.jobs())
                .containsExactly(
                        new ScheduledJob("ml/llm", "llm", "ml", "RUNNING", minute(5), null, List.of("gpu-1", "gpu-3")),
                        new ScheduledJob("ml/moe", "moe", "ml", "COMPLETED", minute(2), minute(9), List.of("gpu-4")));
        assertThat(listing.neverStarted()).isEqualTo(1);
        assertThatThrownBy(() -> read("{\"items\": [" + pods.substring(0, 700)))
                .hasMessageContaining("was it cut off?");
    }

    @Test
    void aJobThatSucceedsAfterAPodWasReplacedHasCompletedWithoutThatPodsNode() throws IOException {
        String failed = pod(KUBEFLOW, "gpu-2", 8, "Failed", 1)
                .replace(minute(9).toString(), minute(3).toString());

        assertThat(read("{\"items\": [" + failed + "," + pod(KUBEFLOW, "gpu-3", 8, "Succeeded", 5) + "]}")
                        .jobs())
                .containsExactly(
                        new ScheduledJob("ml/llm", "llm", "ml", "COMPLETED", minute(5), minute(9), List.of("gpu-3")));
        assertThat(read("{\"items\": [" + failed + "]}").jobs())
                .extracting(ScheduledJob::state)
                .containsExactly("FAILED");
    }

    @Test
    void kubeStateMetricsNeedsNoLabelsWhereAJobOwnsItsPods() throws IOException {
        JobListing listing = read("""
    # HELP kube_pod_info Information about pod.
    kube_pod_info{namespace="ml",pod="llm-worker-0",node="gpu-1",created_by_kind="PyTorchJob",created_by_name="llm"} 1
    kube_pod_start_time{namespace="ml",pod="llm-worker-0"} 1.76722566e+09
    kube_pod_status_phase{namespace="ml",pod="llm-worker-0",phase="Running"} 1
    kube_pod_status_phase{namespace="ml",pod="llm-worker-0",phase="Failed"} 0
    kube_pod_container_resource_limits{namespace="ml",pod="llm-worker-0",resource="nvidia_com_gpu"} 8
    """);

        assertThat(listing.jobs())
                .containsExactly(new ScheduledJob("ml/llm", "llm", "ml", "RUNNING", minute(1), null, List.of("gpu-1")));
    }

    private JobListing read(String text) throws IOException {
        return JobListing.read(Files.writeString(folder.resolve("pods"), text), ZoneOffset.UTC);
    }

    private static Instant minute(int minute) {
        return Instant.parse("2026-01-01T00:00:00Z").plusSeconds(60L * minute);
    }

    private static String pod(String label, String node, int gpus, String phase, int startMinute) {
        return """
    {"metadata": {"namespace": "ml", "labels": {%s}},
     "spec": {"nodeName": "%s", "containers": [{"resources": {"limits": {"nvidia.com/gpu": "%d"}}}]},
     "status": {"phase": "%s", "startTime": "%s", "containerStatuses": [{"state": {"terminated": {"finishedAt": "%s"}}}]}}
    """.formatted(label, node, gpus, phase, minute(startMinute), minute(9));
    }
}
