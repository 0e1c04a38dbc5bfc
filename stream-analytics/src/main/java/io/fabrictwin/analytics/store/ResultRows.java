package io.fabrictwin.analytics.store;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Results;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Encodes the twin's results as rows of their tables. Not thread-safe. */
final class ResultRows {
    private static final int VERSION = 1;

    private final List<Table> tables;
    private final RowBuffer scope = new RowBuffer();
    private final RowBuffer window = new RowBuffer();

    private record Table(ResultTable table, MessageRows messages, PendingRows pending) {
        static Table of(ResultTable table, Schema schema) {
            MessageColumns columns = schema.columns(table);
            Stream<String> window = table.isWindowed() ? Stream.of("time", "window_ns") : Stream.empty();
            return new Table(
                    table,
                    new MessageRows(columns),
                    PendingRows.of(table.view(), Stream.concat(window, columns.names().stream())));
        }
    }

    ResultRows(Schema schema) {
        tables = Arrays.stream(ResultTable.values())
                .sorted(Comparator.comparing(table -> table == ResultTable.FABRIC))
                .map(table -> Table.of(table, schema))
                .toList();
    }

    /** The fabric's own table comes last. */
    List<PendingRows> pending() {
        return tables.stream().map(Table::pending).toList();
    }

    /** See {@link BatchWriter#addResults}. */
    Results add(byte[] encoded) {
        int[] sizes =
                tables.stream().mapToInt(each -> each.pending().rows().size()).toArray();
        try {
            Results head = head(encoded);
            if (head.getVersion() != VERSION) {
                throw new BadInputException("results of format version " + head.getVersion()
                        + ", but this release reads version " + VERSION);
            }
            scope.clear().text(head.getFabric()).text(head.getRun());
            window.clear().append(scope).int64(head.getWindowEndNs()).int64(head.getWindowNs());
            for (Table table : tables) {
                addRows(table, encoded);
            }
            return head;
        } catch (IOException e) {
            for (int i = 0; i < sizes.length; i++) {
                tables.get(i).pending().rows().cutTo(sizes[i]);
            }
            throw new BadInputException("damaged results: " + e.getMessage(), e);
        }
    }

    private static Results head(byte[] encoded) throws IOException {
        Results.Builder head = Results.newBuilder();
        CodedInputStream in = CodedInputStream.newInstance(encoded);
        for (int tag; (tag = in.readTag()) != 0; ) {
            switch (WireFormat.getTagFieldNumber(tag)) {
                case Results.VERSION_FIELD_NUMBER -> head.setVersion(in.readUInt32());
                case Results.FABRIC_FIELD_NUMBER -> head.setFabric(in.readStringRequireUtf8());
                case Results.RUN_FIELD_NUMBER -> head.setRun(in.readStringRequireUtf8());
                case Results.WINDOW_END_NS_FIELD_NUMBER -> head.setWindowEndNs(in.readInt64());
                case Results.WINDOW_NS_FIELD_NUMBER -> head.setWindowNs(in.readInt64());
                case Results.OVERVIEW_FIELD_NUMBER -> head.setOverview(FabricWindow.parseFrom(in.readBytes()));
                default -> in.skipField(tag);
            }
        }
        return head.build();
    }

    private void addRows(Table table, byte[] encoded) throws IOException {
        int wanted = table.table().field() << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
        RowBuffer shared = table.table().isWindowed() ? window : scope;
        CodedInputStream in = CodedInputStream.newInstance(encoded);
        for (int tag; (tag = in.readTag()) != 0; ) {
            if (tag == wanted) {
                table.messages().write(encoded, in, table.pending().rows().append(shared));
            } else {
                in.skipField(tag);
            }
        }
    }
}
