package io.fabrictwin.analytics.store.write;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.fabrictwin.analytics.store.client.ColumnBlock;
import io.fabrictwin.analytics.store.schema.ColumnarTable;
import io.fabrictwin.analytics.store.schema.ResultTable;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies encoded results into the columns of their tables, in one pass. Not thread-safe. */
final class ResultRows {
    private final List<ColumnarRows> many;
    private final List<MessageRows> few;

    ResultRows(Schema schema, EarlierRows earlier) {
        many = Arrays.stream(ColumnarTable.values())
                .map(table -> new ColumnarRows(table, schema, earlier))
                .toList();
        few = Arrays.stream(ResultTable.values())
                .map(table -> new MessageRows(table, schema))
                .toList();
    }

    /** The fabric's own table comes last. */
    List<ColumnBlock> blocks() {
        return Stream.concat(
                        many.stream().map(ColumnarRows::block), few.stream().map(MessageRows::block))
                .toList();
    }

    /** See {@link BatchWriter#addResults}. */
    Results add(byte[] encoded) {
        Results head;
        try {
            head = scan(encoded);
        } catch (IOException e) {
            throw new BadInputException("damaged results: " + e.getMessage(), e);
        }
        if (head.getVersion() != Twin.RESULTS_VERSION) {
            throw new BadInputException("results of format version " + head.getVersion()
                    + ", but this release reads version " + Twin.RESULTS_VERSION);
        }
        Scope scope = new Scope(head.getFabric(), head.getRun());
        many.forEach(table -> table.add(scope, head, encoded));
        few.forEach(table -> table.add(scope, head));
        return head;
    }

    /** Gives the rows that are many to their scanners, and returns the rest. */
    private Results scan(byte[] encoded) throws IOException {
        many.forEach(table -> table.scanner().clear());
        Results.Builder rest = Results.newBuilder();
        CodedInputStream in = CodedInputStream.newInstance(encoded);
        for (int from = 0, tag; (tag = in.readTag()) != 0; from = in.getTotalBytesRead()) {
            MessageScanner scanner = scannerOf(tag);
            if (scanner != null) {
                scanner.scan(in);
            } else {
                in.skipField(tag);
                rest.mergeFrom(encoded, from, in.getTotalBytesRead() - from);
            }
        }
        return rest.build();
    }

    private @Nullable MessageScanner scannerOf(int tag) {
        for (ColumnarRows rows : many) {
            if (tag == ((rows.table().field() << 3) | WireFormat.WIRETYPE_LENGTH_DELIMITED)) {
                return rows.scanner();
            }
        }
        return null;
    }
}
