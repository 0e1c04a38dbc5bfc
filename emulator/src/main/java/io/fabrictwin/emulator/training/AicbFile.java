package io.fabrictwin.emulator.training;

import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.training.TrainingStep.Collective;
import io.fabrictwin.emulator.training.TrainingStep.Operation;
import io.fabrictwin.formats.csv.CsvRows;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a workload as Alibaba's AICB writes it: a CSV table of collectives for each pipeline stage, in which {@code
 * epoch_end} closes the set-up and then each training step. The last step is the one that is read. Ranks are numbered as
 * Megatron does: tensor-parallel neighbours first, then expert, data and pipeline parallel.
 */
public final class AicbFile {
    private static final List<String> REQUIRED = List.of("comm_type", "comm_group", "msg_size");
    private static final List<String> OPTIONAL = List.of("comm_group_size", "additional", "_elapsed_time", "count");
    private static final int TYPE = 0;
    private static final int GROUP = 1;
    private static final int SIZE = 2;
    private static final int GROUP_SIZE = 3;
    private static final int DIRECTION = 4;
    private static final int ELAPSED_NS = 5;
    private static final int COUNT = 6;

    private static final int MAX_OPERATIONS = 2_000_000;
    private static final int MAX_RANKS = 100_000;
    private static final long MAX_NUMBER = 1L << 40;

    /** A barrier is an all-reduce of one number. */
    private static final int BARRIER_BYTES = 4;

    private enum Type {
        ALL_REDUCE,
        ALL_GATHER,
        ALL_GATHER_INTO_TENSOR,
        REDUCE_SCATTER,
        REDUCE_SCATTER_TENSOR,
        ALL_TO_ALL,
        BROADCAST,
        REDUCE,
        BARRIER,
        ISEND,
        IRECV,
        COMPUTATION,
        EPOCH_END
    }

    private enum Group {
        TP_GROUP,
        EP_GROUP,
        EP_TP_GROUP,
        EP_DP_GROUP,
        DP_GROUP,
        PP_GROUP,
        EMBEDDING_GROUP,
        ALL,
        ALL_NODES;

        String label() {
            return name().toLowerCase(Locale.ROOT)
                    .replaceFirst("_(group|nodes)$", "")
                    .replace('_', '-');
        }
    }

    /**
     * A row, before the job's shape is known.
     *
     * @param groupSize 0 where the file does not give it
     * @param amount bytes, or a computation's nanoseconds
     * @param stageStep of a send or a receive: 1 for the next stage, -1 for the previous
     */
    private record Row(long line, Type type, Group group, int groupSize, long amount, int stageStep) {}

    private final String name;
    private final List<List<Row>> stages = new ArrayList<>();

    /** The size that the file gives each kind of group. */
    private final Map<Group, Integer> groupSizes = new EnumMap<>(Group.class);

    private int tensorRanks;
    private int stageRanks;
    private int ranks;

    private AicbFile(String name) {
        this.name = name;
    }

    /**
     * Throws {@link BadInputException}, with the line at fault.
     *
     * @param ranks of the whole job; null to work them out from the groups' sizes
     */
    public static TrainingStep read(Path file, @Nullable Integer ranks) {
        try (InputFile input = InputFile.open(file, CsvRows.MAX_SMALL_TABLE_MIB)) {
            AicbFile reader = new AicbFile(input.name());
            reader.readStages(CsvRows.open(input, REQUIRED, OPTIONAL).skipping("["));
            return reader.step(ranks);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A repeated header begins the next stage. */
    private void readStages(CsvRows rows) {
        long headerLine = 0;
        long operations = 0;
        while (rows.next()) {
            if (rows.header().line() != headerLine) {
                headerLine = rows.header().line();
                stages.add(new ArrayList<>());
            }
            Row row = row(rows);
            int count = (int) number(rows, COUNT, 1, MAX_OPERATIONS);
            operations += count;
            if (operations > MAX_OPERATIONS) {
                throw rows.error("passes the limit of " + MAX_OPERATIONS + " operations; keep one training step");
            }
            stages.get(stages.size() - 1).addAll(Collections.nCopies(count, row));
        }
    }

    private Row row(CsvRows rows) {
        Type type = constant(rows, TYPE, Type.class);
        if (type == Type.EPOCH_END || type == Type.COMPUTATION) {
            return new Row(rows.line(), type, Group.ALL, 0, number(rows, ELAPSED_NS, 0, MAX_NUMBER), 0);
        }
        Group group = constant(rows, GROUP, Group.class);
        if (isAbsent(rows.cell(SIZE))) {
            throw rows.error("the msg_size is missing");
        }
        long bytes = number(rows, SIZE, 0, MAX_NUMBER);
        if (type == Type.ISEND || type == Type.IRECV) {
            String direction = rows.cell(DIRECTION).toLowerCase(Locale.ROOT);
            if (!direction.matches("(send|recv)_(next|prev)")) {
                throw rows.error("the column 'additional' must say send_next, send_prev, recv_next or recv_prev");
            }
            return new Row(rows.line(), type, group, 0, bytes, direction.endsWith("next") ? 1 : -1);
        }
        int size = (int) number(rows, GROUP_SIZE, 0, MAX_RANKS);
        Group kind = group == Group.ALL_NODES ? Group.ALL : group;
        int known = size == 0 ? 0 : groupSizes.computeIfAbsent(kind, unused -> size);
        if (known != size) {
            throw rows.error("the " + kind.label() + " group has " + size + " ranks here, and " + known + " above");
        }
        return new Row(rows.line(), type, kind, size, type == Type.BARRIER ? BARRIER_BYTES : bytes, 0);
    }

    private TrainingStep step(@Nullable Integer givenRanks) {
        findShape(givenRanks);
        List<List<Operation>> operations = IntStream.range(0, stages.size())
                .mapToObj(stage -> lastStep(stages.get(stage)).stream()
                        .flatMap(row -> Stream.ofNullable(operation(row, stage)))
                        .toList())
                .toList();
        TrainingStep step = new TrainingStep(ranks, operations);
        if (IntStream.range(0, stages.size())
                .allMatch(stage -> step.collectives(stage).findAny().isEmpty())) {
            throw new BadInputException(name + ": its last step has no collective among two ranks or more");
        }
        return step;
    }

    private void findShape(@Nullable Integer givenRanks) {
        tensorRanks = groupSizes.getOrDefault(Group.TP_GROUP, 1);
        long pipeline = groupSizes.getOrDefault(Group.PP_GROUP, Math.max(1, stages.size()));
        if (stages.size() > 1
                && (pipeline != stages.size() || stages.get(0).stream().noneMatch(row -> row.type() == Type.ISEND))) {
            throw new BadInputException(name + ": its " + stages.size()
                    + " tables are not the stages of one pipeline; keep one workload in a file");
        }
        Integer whole = givenRanks == null ? groupSizes.get(Group.ALL) : givenRanks;
        Integer data = groupSizes.get(Group.DP_GROUP);
        if (whole == null && data == null) {
            throw new BadInputException(name + ": does not say how many ranks the job has; give --ranks");
        }
        long dataRanks = data != null ? data : Objects.requireNonNull(whole) / (tensorRanks * pipeline);
        long product = tensorRanks * dataRanks * pipeline;
        if (product > MAX_RANKS || (whole != null && whole != product)) {
            throw new BadInputException(name + ": its groups make " + product + " ranks (tp " + tensorRanks + ", dp "
                    + dataRanks + ", pp " + pipeline + "), "
                    + (product > MAX_RANKS ? "over the limit of " + MAX_RANKS : "not " + whole));
        }
        ranks = (int) product;
        stageRanks = (int) (tensorRanks * dataRanks);
    }

    private static List<Row> lastStep(List<Row> rows) {
        int end = rows.size();
        while (end > 0 && rows.get(end - 1).type() == Type.EPOCH_END) {
            end--;
        }
        int start = end;
        while (start > 0 && rows.get(start - 1).type() != Type.EPOCH_END) {
            start--;
        }
        return rows.subList(start, end);
    }

    /** Null where the row has nothing to do. */
    private @Nullable Operation operation(Row row, int stage) {
        return switch (row.type()) {
            case EPOCH_END -> null;
            case COMPUTATION -> new TrainingStep.Compute((double) row.amount());
            case ISEND, IRECV -> betweenStages(row, stage);
            case ALL_REDUCE, BARRIER -> join(row, Workload.ALL_REDUCE);
            case ALL_GATHER, ALL_GATHER_INTO_TENSOR -> join(row, Workload.ALL_GATHER);
            case REDUCE_SCATTER, REDUCE_SCATTER_TENSOR -> join(row, Workload.REDUCE_SCATTER);
            case ALL_TO_ALL -> join(row, Workload.ALL_TO_ALL);
            // A reduce is a broadcast's chain, run backward.
            case BROADCAST, REDUCE -> join(row, Workload.BROADCAST);
        };
    }

    private @Nullable Operation betweenStages(Row row, int stage) {
        if (stages.size() == 1) {
            throw BadInputException.at(
                    name, row.line(), "a pipeline needs a table for each of its stages, and this file has one");
        }
        int other = stage + row.stageStep();
        if (other < 0 || other == stages.size()) {
            return null;
        }
        return row.type() == Type.IRECV
                ? new TrainingStep.Receive(other)
                : new TrainingStep.Send(
                        new Collective(Workload.BROADCAST, Math.max(1, row.amount()), "next stage", 2, stageRanks),
                        other);
    }

    private @Nullable Operation join(Row row, Workload workload) {
        int size = switch (row.group()) {
            case TP_GROUP -> tensorRanks;
            case DP_GROUP -> stageRanks / tensorRanks;
            case PP_GROUP -> ranks / stageRanks;
            case EMBEDDING_GROUP -> Math.min(2, ranks / stageRanks);
            case ALL, ALL_NODES -> ranks;
            case EP_GROUP, EP_TP_GROUP, EP_DP_GROUP -> expertGroupSize(row);
        };
        if (size < 2 || row.amount() == 0) {
            return null;
        }
        int stride = switch (row.group()) {
            case TP_GROUP, EP_TP_GROUP, ALL, ALL_NODES -> 1;
            case EP_GROUP, DP_GROUP -> tensorRanks;
            case EP_DP_GROUP -> stageRanks / size;
            case PP_GROUP -> stageRanks;
            case EMBEDDING_GROUP -> ranks - stageRanks;
        };
        List<Integer> withStages = IntStream.range(0, stages.size())
                .filter(stage -> switch (row.group()) {
                    case PP_GROUP, ALL, ALL_NODES -> true;
                    case EMBEDDING_GROUP -> stage == 0 || stage == stages.size() - 1;
                    default -> false;
                })
                .boxed()
                .toList();
        return new TrainingStep.Join(
                new Collective(workload, row.amount(), row.group().label(), size, stride), withStages);
    }

    private int expertGroupSize(Row row) {
        int among = row.group() == Group.EP_TP_GROUP ? stageRanks : stageRanks / tensorRanks;
        if (row.groupSize() == 0 || among % row.groupSize() != 0) {
            throw BadInputException.at(
                    name,
                    row.line(),
                    "the " + row.group().label() + " group needs a comm_group_size that divides " + among);
        }
        return row.groupSize();
    }

    /** AICB writes Python's names, such as {@code CommType.all_reduce}. */
    private static <E extends Enum<E>> E constant(CsvRows rows, int column, Class<E> type) {
        String cell = rows.cell(column);
        try {
            return YamlSection.constant(type, cell.substring(cell.indexOf('.') + 1));
        } catch (BadInputException e) {
            throw rows.error("the " + REQUIRED.get(column) + " " + e.getMessage());
        }
    }

    private static long number(CsvRows rows, int column, long fallback, long max) {
        String cell = rows.cell(column);
        if (isAbsent(cell)) {
            return fallback;
        }
        // Three decimals after a short number may be a group of thousands.
        boolean plain = cell.matches("\\+?\\d+(\\.\\d*)?([eE][-+]?\\d+)?") && !cell.matches("\\d{1,3}\\.\\d{3}");
        double value = plain ? Double.parseDouble(cell) : Double.NaN;
        if (!(value <= (double) max)) {
            String label = column < REQUIRED.size() ? REQUIRED.get(column) : OPTIONAL.get(column - REQUIRED.size());
            throw rows.error("the " + label + " " + Text.quote(cell) + " is not a plain number from 0 to " + max);
        }
        return Math.round(value);
    }

    private static boolean isAbsent(String cell) {
        return cell.isEmpty() || cell.equalsIgnoreCase("None");
    }
}
