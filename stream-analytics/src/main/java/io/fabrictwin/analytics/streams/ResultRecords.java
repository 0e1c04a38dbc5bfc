package io.fabrictwin.analytics.streams;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.ArrayList;
import java.util.List;

/** Cuts results into records that Kafka takes, however many rows they have. */
final class ResultRecords {
    private static final int MOST_BYTES = KafkaCluster.MAX_RECORD_BYTES / 4;

    private ResultRecords() {}

    static String key(Results results) {
        return results.getFabric() + "/" + results.getRun() + "/" + results.getDevice();
    }

    /** The fabric's overview, which tells readers that a window is whole, is in the last part. */
    static List<Results> of(Results whole) {
        if (whole.getSerializedSize() <= MOST_BYTES) {
            return List.of(whole);
        }
        List<FieldDescriptor> lists = Results.getDescriptor().getFields().stream()
                .filter(FieldDescriptor::isRepeated)
                .toList();
        Results.Builder part = whole.toBuilder().clearOverview();
        List<Results> parts = new ArrayList<>();
        lists.forEach(part::clearField);
        int bytes = 0;
        for (FieldDescriptor list : lists) {
            for (int i = 0; i < whole.getRepeatedFieldCount(list); i++) {
                Message row = fitting((Message) whole.getRepeatedField(list, i));
                if (bytes + row.getSerializedSize() > MOST_BYTES) {
                    parts.add(part.build());
                    lists.forEach(part::clearField);
                    part.setPart(parts.size());
                    bytes = 0;
                }
                part.addRepeatedField(list, row);
                bytes += row.getSerializedSize();
            }
        }
        parts.add(whole.hasOverview() ? part.setOverview(whole.getOverview()).build() : part.build());
        return parts;
    }

    /** Only an incident's lists of names have no bound. */
    private static Message fitting(Message row) {
        return row.getSerializedSize() > MOST_BYTES && row instanceof Incident incident
                ? incident.toBuilder()
                        .clearChildren()
                        .setImpact(
                                incident.getImpact().toBuilder().clearLeaves().clearPorts())
                        .addEvidence("its lists of parts are too long to store")
                        .build()
                : row;
    }
}
