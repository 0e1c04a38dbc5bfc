package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.Flow;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.topics.Topic;
import io.fabrictwin.twin.Stage;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Where each of the twin's stages sits among the topics. */
enum Phase {
    DEVICES(Topic.TELEMETRY, Topic.RECEIVERS),
    RECEIVERS(Topic.RECEIVERS, Topic.SUMMARIES),
    FABRIC(Topic.SUMMARIES, Topic.RESULTS);

    final Topic input;
    final Topic output;

    Phase(Topic input, Topic output) {
        this.input = input;
        this.output = output;
    }

    /** Names the processor and its store, and through that a changelog topic: it must never change. */
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The node that writes to a topic. Each stage has its own, or Streams would run all three as one task. */
    String writer(Topic topic) {
        return label() + "-to-" + topic.nameUnder("topic");
    }

    Stage open(Flow flow, FabricSettings settings, int partition, int partitions, Stage.Store store) {
        return switch (this) {
            case DEVICES -> Stage.devices(settings, partition, partitions, store);
            case RECEIVERS -> Stage.receivers(flow.scope(), settings, partition, partitions, store);
            case FABRIC -> Stage.fabric(flow.scope(), settings, partitions, store);
        };
    }

    /** How many writers each of this stage's partitions has. */
    int senders(int partitions) {
        return this == DEVICES ? 1 : partitions;
    }

    /** The partitions of the output topic on which the next stage runs. Fabrics spread over the last stage's. */
    List<Integer> successors(Flow flow, int partitions) {
        return switch (this) {
            case DEVICES -> IntStream.range(0, partitions).boxed().toList();
            case RECEIVERS -> List.of(Stage.partitionOf(flow.scope().fabric(), partitions));
            case FABRIC -> List.of();
        };
    }
}
