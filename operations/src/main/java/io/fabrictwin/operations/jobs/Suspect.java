package io.fabrictwin.operations.jobs;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A host or a part that may have slowed a job.
 *
 * @param name empty where it is the job as a whole
 */
public record Suspect(String name, Cause cause, List<String> evidence) {
    private static final int MOST = 10;
    private static final int MOST_EVIDENCE = 4;

    /** In the order of the findings. */
    static List<Suspect> of(List<Finding> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(Finding::suspect, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .limit(MOST)
                .map(own -> new Suspect(
                        own.get(0).suspect(),
                        own.get(0).cause(),
                        own.stream().map(Finding::evidence).limit(MOST_EVIDENCE).toList()))
                .toList();
    }
}
