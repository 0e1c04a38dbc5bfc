package io.fabrictwin.analytics.store;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Turns encoded messages into rows of their {@link MessageColumns}. It reads the wire format, since building each
 * message only to take it apart by reflection would cost more than the insert. Not thread-safe.
 */
final class MessageRows {
    private final List<Slot> columns = new ArrayList<>();
    private final Slot root;

    /** Numbers the rows, so that no slot needs clearing between two. */
    private long row;

    /** A message or a field, with what the last row that had it said. */
    private static final class Slot {
        final @Nullable Slot outer;

        @Nullable
        Slot[] byNumber = {};

        ColumnType type = ColumnType.parse("String");
        boolean isMessage;
        boolean isDouble;
        boolean isText;
        boolean hasPresence;
        RowBuffer[] labels = {};
        final RowBuffer items = new RowBuffer();
        int itemCount;
        long seenInRow;
        long bits;
        int from;
        int to;

        Slot(@Nullable Slot outer) {
            this.outer = outer;
        }
    }

    MessageRows(MessageColumns message) {
        root = new Slot(null);
        addSlots(root, message.fields());
    }

    private void addSlots(Slot message, List<MessageColumns.Field> fields) {
        message.isMessage = true;
        message.byNumber = new Slot
                [1
                        + fields.stream()
                                .mapToInt(field -> field.descriptor().getNumber())
                                .max()
                                .orElse(0)];
        for (MessageColumns.Field field : fields) {
            FieldDescriptor descriptor = field.descriptor();
            Slot slot = new Slot(message);
            message.byNumber[descriptor.getNumber()] = slot;
            if (field.type() == null) {
                addSlots(slot, field.fields());
                continue;
            }
            slot.type = field.type();
            slot.hasPresence = descriptor.hasPresence();
            slot.isDouble = descriptor.getType() == FieldDescriptor.Type.DOUBLE;
            slot.isText = descriptor.getType() == FieldDescriptor.Type.STRING;
            if (descriptor.getType() == FieldDescriptor.Type.ENUM) {
                slot.labels = labels(descriptor.getEnumType().getValues());
            }
            columns.add(slot);
        }
    }

    /** Our enums are numbered from 0, without gaps. */
    private static RowBuffer[] labels(List<EnumValueDescriptor> constants) {
        RowBuffer[] labels = new RowBuffer[constants.size()];
        for (EnumValueDescriptor constant : constants) {
            labels[constant.getNumber()] =
                    new RowBuffer().text(constant.getName().toLowerCase(Locale.ROOT));
        }
        return labels;
    }

    /** Reads the message that comes next in a stream over all of {@code bytes}, its length first. */
    void write(byte[] bytes, CodedInputStream in, RowBuffer out) throws IOException {
        row++;
        readMessage(root, bytes, in);
        for (Slot slot : columns) {
            writeColumn(slot, bytes, out);
        }
    }

    private void readMessage(Slot message, byte[] bytes, CodedInputStream in) throws IOException {
        message.seenInRow = row;
        int outer = in.pushLimit(in.readRawVarint32());
        for (int tag; (tag = in.readTag()) != 0; ) {
            int number = WireFormat.getTagFieldNumber(tag);
            Slot slot = number < message.byNumber.length ? message.byNumber[number] : null;
            if (slot == null) {
                in.skipField(tag);
            } else if (WireFormat.getTagWireType(tag) != wireType(slot)) {
                throw new InvalidProtocolBufferException("field " + number + " is of another type");
            } else if (slot.isMessage) {
                readMessage(slot, bytes, in);
            } else if (slot.type.array()) {
                readItems(slot, bytes, in);
            } else {
                readValue(slot, in);
            }
        }
        in.popLimit(outer);
    }

    private static int wireType(Slot slot) {
        if (slot.isMessage || slot.isText || slot.type.array()) {
            return WireFormat.WIRETYPE_LENGTH_DELIMITED;
        }
        return slot.isDouble ? WireFormat.WIRETYPE_FIXED64 : WireFormat.WIRETYPE_VARINT;
    }

    private void readValue(Slot slot, CodedInputStream in) throws IOException {
        slot.seenInRow = row;
        if (slot.isText) {
            int length = in.readRawVarint32();
            slot.from = in.getTotalBytesRead();
            in.skipRawBytes(length);
            slot.to = in.getTotalBytesRead();
        } else {
            slot.bits = slot.isDouble ? in.readRawLittleEndian64() : in.readRawVarint64();
        }
    }

    /** Texts come one by one, and numbers packed. */
    private void readItems(Slot slot, byte[] bytes, CodedInputStream in) throws IOException {
        if (slot.seenInRow != row) {
            slot.items.clear();
            slot.itemCount = 0;
        }
        if (slot.isText) {
            readItem(slot, bytes, in);
            return;
        }
        int outer = in.pushLimit(in.readRawVarint32());
        while (!in.isAtEnd()) {
            readItem(slot, bytes, in);
        }
        in.popLimit(outer);
    }

    private void readItem(Slot slot, byte[] bytes, CodedInputStream in) throws IOException {
        readValue(slot, in);
        writeScalar(slot, slot.bits, bytes, slot.items);
        slot.itemCount++;
    }

    /** An absent value is NULL where the column can say so, and else empty or zero. */
    private void writeColumn(Slot slot, byte[] bytes, RowBuffer out) {
        boolean seen = slot.seenInRow == row;
        if (slot.type.array()) {
            out.length(seen ? slot.itemCount : 0).append(seen ? slot.items : slot.items.clear());
            return;
        }
        long bits = seen ? slot.bits : 0;
        boolean known = seen || (!slot.hasPresence && slot.outer != null && slot.outer.seenInRow == row);
        if (slot.type.nullable()) {
            known &= !slot.isDouble || Double.isFinite(Double.longBitsToDouble(bits));
            out.int8(known ? 0 : 1);
            if (!known) {
                return;
            }
        }
        if (slot.type.scalar() == ColumnType.Scalar.STRING && !(slot.isText ? seen : known)) {
            out.length(0);
        } else {
            writeScalar(slot, bits, bytes, out);
        }
    }

    private static void writeScalar(Slot slot, long bits, byte[] bytes, RowBuffer out) {
        switch (slot.type.scalar()) {
            case STRING -> {
                if (slot.isText) {
                    out.length(slot.to - slot.from).append(bytes, slot.from, slot.to);
                } else {
                    out.append(slot.labels[bits >= 0 && bits < slot.labels.length ? (int) bits : 0]);
                }
            }
            case BOOL -> out.int8(bits == 0 ? 0 : 1);
            case UINT16 -> out.int16((int) bits);
            case UINT32 -> out.int32((int) bits);
            case FLOAT32 -> out.float32(Double.longBitsToDouble(bits));
            case UINT64, INT64, DATETIME64, FLOAT64 -> out.int64(bits);
        }
    }
}
