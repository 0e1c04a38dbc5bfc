package io.fabrictwin.operations.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.operations.schedulers.SchedulerCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFollowerTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_790_000_600);

    private final JobTable table = SharedStore.store().jobs(SharedStore.newScope());

    @TempDir
    Path folder;

    @Test
    void squeuesJobsAreFollowedToTheirEndEvenWhereTheyVanish() throws IOException {
        table.hosts()
                .replaceMap(
                        List.of(new HostTable.Mapped("a|1", "gpu-1", ""), new HostTable.Mapped("a|2", "gpu-2", "")));
        Path answer = folder.resolve("answer");
        try (JobFollower follower = new JobFollower(
                new SchedulerCommand(
                        SchedulerCommand.Program.SQUEUE,
                        List.of("sh", "-c", "cat \"$0\"", answer.toString()),
                        Duration.ofMinutes(1)),
                table)) {
            Files.writeString(answer, """
    7@a@b@ana@RUNNING@1790000000@1790086400@gpu-[1-2]
    8@c@bob@RUNNING@1790000100@NONE@gpu-2
    9@d@bob@PENDING@N/A@N/A@
    """);
            follower.follow(NOW);
            assertThat(stored()).containsExactly("7 a@b RUNNING null [a|1, a|2]", "8 c RUNNING null [a|2]");

            Files.delete(answer);
            assertThatThrownBy(() -> follower.follow(NOW.plusSeconds(30))).hasMessageContaining("squeue failed: 'cat:");

            Files.writeString(answer, "7@a@b@ana@COMPLETING@1790000000@1790000640@gpu-2\n");
            follower.follow(NOW.plusSeconds(60));
            assertThat(stored())
                    .containsExactly(
                            "7 a@b COMPLETING 1790000640000000000 [a|1, a|2]", "8 c UNKNOWN 1790000600000000000 [a|2]");
        }
    }

    private List<String> stored() {
        return table.during(TimeRange.ALL).stream()
                .map(job -> job.job() + " " + job.name() + " " + job.state() + " " + job.endNs() + " " + job.ports())
                .toList();
    }
}
