package io.fabrictwin.analytics.store.write;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import io.fabrictwin.analytics.store.schema.MessageColumns.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the columns of many small messages from their wire format. Building each, only to take it apart by reflection,
 * would cost more than the insert. A message has single texts, enums, numbers and estimates. Not thread-safe.
 */
final class MessageScanner {
    /** A field, or a nested message. Some of its fields are zero, and not absent, where it leaves them out. */
    private static final class Slot {
        @Nullable
        Slot[] byNumber = {};

        int wireType = WireFormat.WIRETYPE_LENGTH_DELIMITED;
        int column = -1;
        final List<Integer> zeroColumns = new ArrayList<>();
    }

    private final Slot root = new Slot();
    private final int width;

    /** A row for each message. A text is where it begins and ends, and what is absent is NaN. */
    private double[] cells = {};

    private int rows;

    MessageScanner(List<Column> columns) {
        width = 2 * columns.size();
        for (int i = 0; i < columns.size(); i++) {
            Slot outer = root;
            Slot slot = root;
            for (FieldDescriptor field : columns.get(i).path()) {
                outer = slot;
                slot = child(outer, field.getNumber());
            }
            FieldDescriptor field = columns.get(i).field();
            slot.column = i;
            slot.wireType = field.getLiteType().getWireType();
            if (!field.hasPresence()) {
                outer.zeroColumns.add(i);
            }
        }
    }

    private static Slot child(Slot outer, int number) {
        outer.byNumber = Arrays.copyOf(outer.byNumber, Math.max(outer.byNumber.length, number + 1));
        Slot slot = Objects.requireNonNullElseGet(outer.byNumber[number], Slot::new);
        outer.byNumber[number] = slot;
        return slot;
    }

    void clear() {
        rows = 0;
    }

    int rows() {
        return rows;
    }

    /** Reads the message that comes next, its length first. */
    void scan(CodedInputStream in) throws IOException {
        int start = rows++ * width;
        if (start + width > cells.length) {
            cells = Arrays.copyOf(cells, 2 * (start + width));
        }
        Arrays.fill(cells, start, start + width, Double.NaN);
        scan(root, in, start);
    }

    double number(int row, int column) {
        return cells[row * width + 2 * column];
    }

    int textFrom(int row, int column) {
        return (int) number(row, column);
    }

    int textTo(int row, int column) {
        return (int) cells[row * width + 2 * column + 1];
    }

    private void scan(Slot message, CodedInputStream in, int start) throws IOException {
        for (int i = 0; i < message.zeroColumns.size(); i++) {
            cells[start + 2 * message.zeroColumns.get(i)] = 0;
        }
        int outer = in.pushLimit(in.readRawVarint32());
        for (int tag; (tag = in.readTag()) != 0; ) {
            int number = WireFormat.getTagFieldNumber(tag);
            Slot slot = number < message.byNumber.length ? message.byNumber[number] : null;
            if (slot == null) {
                in.skipField(tag);
            } else if (WireFormat.getTagWireType(tag) != slot.wireType) {
                throw new InvalidProtocolBufferException("field " + number + " is of another type");
            } else if (slot.column < 0) {
                scan(slot, in, start);
            } else if (slot.wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                int length = in.readRawVarint32();
                cells[start + 2 * slot.column] = in.getTotalBytesRead();
                in.skipRawBytes(length);
                cells[start + 2 * slot.column + 1] = in.getTotalBytesRead();
            } else {
                cells[start + 2 * slot.column] =
                        slot.wireType == WireFormat.WIRETYPE_FIXED64 ? in.readDouble() : (double) in.readRawVarint64();
            }
        }
        in.popLimit(outer);
    }
}
