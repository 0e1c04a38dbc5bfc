package io.fabrictwin.emulator.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.training.TrainingStep.Collective;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainingTest {
    private static final String HEADER =
            "comm_type,comm_group,comm_group_size,msg_size,additional,_elapsed_time,count\n";

    /** Two stages of four ranks: tensor parallel 2, data parallel 2. */
    private static final String PIPELINE =
            "[ pp_stage0: [rank0, rank1, rank2, rank3] ]\n" + HEADER + """
            CommType.broadcast,CommGroup.dp_group,2,999999,,None,1
            CommType.epoch_end,None,None,0,,None,1
            CommType.computation,CommGroup.all,None,((1 2) (2 3)),,5000,1
            CommType.all_reduce,CommGroup.tp_group,2,100,,None,3
            CommType.isend,CommGroup.pp_group,1,1000,send_next,None,1
            CommType.irecv,CommGroup.pp_group,1,1000,recv_next,None,1
            CommType.all_reduce,CommGroup.embedding_group,2,10,,None,1
            CommType.all_gather,CommGroup.dp_group,2,20000,,None,1
            CommType.epoch_end,None,None,0,,None,1
            [ pp_stage1: [rank4, rank5, rank6, rank7] ]
            """ + HEADER + """
            CommType.irecv,CommGroup.pp_group,1,1000,recv_prev,None,1
            CommType.all_reduce,CommGroup.tp_group,2,100,,None,1
            CommType.all_reduce,CommGroup.tp_group,2,0,,None,1
            CommType.isend,CommGroup.pp_group,1,1000,send_prev,None,1
            CommType.all_reduce,CommGroup.embedding_group,2,10,,None,1
            CommType.epoch_end,None,None,0,,None,1
            """;

    @TempDir
    Path folder;

    @Test
    void stagesWaitForEachOthersSends() throws IOException {
        TrainingStep step = read(PIPELINE);

        assertThat(step.ranks()).isEqualTo(8);
        assertThat(PipelineReplay.stepNs(step, collective -> (double) collective.sizeBytes()))
                .isEqualTo(5000 + 300 + 1000 + 100 + 1000 + 10 + 20_000);
    }

    @Test
    void groupsAreLaidOutAsInMegatron() throws IOException {
        TrainingStep step = read(PIPELINE);

        Map<String, String> groups = step.collectives(0)
                .distinct()
                .collect(Collectors.toMap(
                        Collective::group,
                        collective -> step.groupsOf(collective).toString()));

        assertThat(groups)
                .isEqualTo(Map.of(
                        "tp", "[[0, 1], [2, 3], [4, 5], [6, 7]]",
                        "dp", "[[0, 2], [1, 3], [4, 6], [5, 7]]",
                        "next stage", "[[0, 4], [1, 5], [2, 6], [3, 7]]",
                        "embedding", "[[0, 4], [1, 5], [2, 6], [3, 7]]"));
    }

    @Test
    void aFileAsASpreadsheetSavesItReadsTheSame() throws IOException {
        assertThat(read(PIPELINE.replace(',', ';')
                        .replace("\n", "\r\n")
                        .replace("20000", "2.0E+04")
                        .toUpperCase(Locale.ROOT)))
                .isEqualTo(read(PIPELINE));
    }

    @Test
    void tensorParallelismStaysInTheHostAndDataParallelismUsesEveryNic() throws IOException {
        TrainingStep step = read(HEADER + """
                CommType.all_reduce,CommGroup.tp_group,4,60000000,,None,2
                CommType.reduce_scatter,CommGroup.dp_group,4,1000000000,,None,1
                """);
        TrainingSimulation.Cluster cluster = new TrainingSimulation.Cluster(
                Scenario.on(Preset.SMALL.topology()), Placement.RAIL, Nccl.DEFAULT.withGpusPerHost(4));

        TrainingSimulation.StepTime time = new TrainingSimulation(
                        step, cluster, List.of(Transport.SCHEDULED), Detail.CREDIT, Duration.ofMillis(100))
                .run(done -> {})
                .get(Transport.SCHEDULED);

        double overNvlinkNs = 1.5 * 60e6 * 8 / 3600;
        assertThat(time.collectives().get(0).time().ns()).isCloseTo(overNvlinkNs, withinPercentage(2));
        assertThat(time.step().ns()).isCloseTo(2 * overNvlinkNs + 0.75 * 1e9 * 8 / 100, withinPercentage(1));
    }

    @Test
    void readsAicbsOwnLlamaStep() {
        Path file = Path.of(System.getProperty("shared.dir", "../shared"), "captures/workloads/aicb-llama7b-zero2.csv");
        assumeTrue(Files.exists(file), "AICB's workload is not in " + file);

        TrainingStep step = AicbFile.read(file, null);

        assertThat(step.ranks()).isEqualTo(128);
        assertThat(step.collectives(0)
                        .collect(Collectors.groupingBy(
                                Collective::workload, Collectors.summingLong(Collective::sizeBytes))))
                .isEqualTo(Map.of(Workload.ALL_REDUCE, 13_476_831_233L, Workload.ALL_GATHER, 6 * 2_246_138_624L));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            CommType.gather,CommGroup.dp_group,2,8,,None,1 => w.csv:2: the comm_type 'gather' is not one of
            CommType.all_reduce,CommGroup.dp_group,2,8.192,,None,1 => w.csv:2: the msg_size '8.192' is not a plain number
            CommType.all_reduce,CommGroup.dp_group,2,-1,,None,1 => w.csv:2: the msg_size '-1' is not a plain number
            CommType.all_reduce,CommGroup.dp_group,2,,,None,1 => w.csv:2: the msg_size is missing
            CommType.all_reduce,CommGroup.dp_group,None,8,,None,1 => give --ranks
            CommType.all_reduce,CommGroup.dp_group,1,8,,None,1 => no collective among two ranks
            CommType.barrier,CommGroup.all,4,8,,None,1|CommType.isend,CommGroup.pp_group,1,8,send_next,None,1 => w.csv:3: a pipeline needs a table for each
            CommType.reduce,CommGroup.dp_group,2,8,,None,1|CommType.reduce,CommGroup.dp_group,4,8,,None,1 => w.csv:3: the dp group has 4 ranks here, and 2 above
            CommType.reduce,CommGroup.dp_group,2,8,,None,2000000|CommType.reduce,CommGroup.dp_group,2,8,,None,1 => the limit of 2000000 operations
            """)
    void aMistakeIsRefusedWithItsCause(String rows, String cause) {
        assertThatThrownBy(() -> read(HEADER + rows.replace('|', '\n') + "\n"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void stagesThatDoNotMatchAreRefused() throws IOException {
        TrainingStep step = read(PIPELINE.replace("CommType.isend,CommGroup.pp_group,1,1000,send_prev,None,1\n", ""));

        assertThatThrownBy(() -> PipelineReplay.stepNs(step, collective -> 0))
                .hasMessageContaining("stage 0 waits for ever at operation 6");
    }

    private TrainingStep read(String text) throws IOException {
        return AicbFile.read(Files.writeString(folder.resolve("w.csv"), text), null);
    }
}
