package io.fabrictwin.operations.schedulers;

import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.catalogue.NameOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Groups pods into jobs, each named {@code namespace/name}. */
final class PodJobs {
    /** Those of JobSet, Kubeflow and Volcano. A JobSet's pods belong to Jobs of their own as well. */
    private static final List<String> LABELS =
            List.of("jobset_sigs_k8s_io_jobset_name", "training_kubeflow_org_job_name", "volcano_sh_job_name");

    private static final Instant LATEST = Instant.EPOCH.plusNanos(StampedFrames.MAX_STAMP_NS);

    private PodJobs() {}

    static JobListing group(List<Pod> pods) {
        Map<String, List<Pod>> byJob = new TreeMap<>();
        for (Pod pod : pods) {
            LABELS.stream()
                    .map(pod.labels::get)
                    .filter(name -> name != null && !name.isEmpty())
                    .findFirst()
                    .or(() -> Optional.of(pod.ownerName).filter(name -> pod.ownerKind.endsWith("Job") && pod.usesGpus))
                    .ifPresent(name -> byJob.computeIfAbsent(pod.namespace + "/" + name, unused -> new ArrayList<>())
                            .add(pod));
        }
        List<ScheduledJob> jobs = new ArrayList<>();
        byJob.forEach((id, own) -> job(id, own).ifPresent(jobs::add));
        return new JobListing(
                jobs,
                byJob.size() - jobs.size(),
                0,
                false,
                byJob.isEmpty()
                        ? List.of(
                                "no pod has a job's label of Kubeflow, Volcano or JobSet, and none with a GPU belongs to a Job")
                        : List.of());
    }

    /** It begins with its last pod, so a pod that is replaced begins a new allocation. */
    private static Optional<ScheduledJob> job(String id, List<Pod> all) {
        // A launcher uses no GPU, and need not run on the fabric.
        boolean usesGpus = all.stream().anyMatch(pod -> pod.usesGpus);
        List<Pod> workers = all.stream()
                .filter(pod -> pod.usesGpus == usesGpus && !pod.node.isEmpty() && isPlausible(pod.start))
                .toList();
        boolean runs = !workers.stream().allMatch(Pod::isOver);
        List<Pod> pods = workers.stream()
                .filter(pod -> !(pod.hasFailed() && (runs || wasReplaced(pod, workers))))
                .toList();
        return pods.stream()
                .map(pod -> Objects.requireNonNull(pod.start))
                .max(Comparator.naturalOrder())
                .map(start -> new ScheduledJob(
                        id,
                        id.substring(id.indexOf('/') + 1),
                        pods.get(0).namespace,
                        runs ? "RUNNING" : pods.stream().anyMatch(Pod::hasFailed) ? "FAILED" : "COMPLETED",
                        start,
                        runs
                                ? null
                                : pods.stream()
                                        .map(pod -> pod.end)
                                        .filter(PodJobs::isPlausible)
                                        .reduce(start, (a, b) -> a.isAfter(b) ? a : b),
                        pods.stream()
                                .map(pod -> pod.node)
                                .distinct()
                                .sorted(NameOrder::compare)
                                .toList()));
    }

    private static boolean wasReplaced(Pod failed, List<Pod> workers) {
        Instant end = failed.end;
        return end != null
                && workers.stream()
                        .anyMatch(pod -> !pod.equals(failed)
                                && !Objects.requireNonNull(pod.start).isBefore(end));
    }

    private static boolean isPlausible(@Nullable Instant time) {
        return time != null && time.isAfter(Instant.EPOCH) && time.isBefore(LATEST);
    }
}
