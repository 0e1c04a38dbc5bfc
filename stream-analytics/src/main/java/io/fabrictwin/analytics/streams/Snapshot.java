package io.fabrictwin.analytics.streams;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import com.google.protobuf.ByteString;
import com.google.protobuf.Internal;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * A copy of every field of a {@link RunState}, compressed. It names its classes with a digest of their fields, and a build
 * in which those differ does not read it: the twin then goes on from the store. So the engine needs no code to save itself.
 */
record Snapshot(List<String> classes, long layout, ByteString bytes) {
    private static final Pattern ALLOWED = Pattern.compile(
            "\\[*(L?(io\\.fabrictwin|java\\.util|com\\.google\\.protobuf)\\..*|[BDFIJSZ]|Ljava.lang.String;)");
    private static final int BUFFER_BYTES = 1 << 16;

    static Snapshot of(RunState state) {
        Set<String> classes = new TreeSet<>();
        ByteString.Output bytes = ByteString.newOutput(BUFFER_BYTES);
        try (Output out = new Output(new ZstdOutputStreamNoFinalizer(bytes, 1), BUFFER_BYTES)) {
            out.setVariableLengthEncoding(false);
            kryo(classes).writeObject(out, state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Snapshot(List.copyOf(classes), layoutOf(classes), bytes.toByteString());
    }

    /** Returns null where this build's classes are not those of the snapshot. */
    @Nullable
    RunState read() {
        if (layoutOf(classes) != layout) {
            return null;
        }
        try (Input in = new Input(new ZstdInputStreamNoFinalizer(bytes.newInput()), BUFFER_BYTES)) {
            in.setVariableLengthEncoding(false);
            RunState state = kryo(new TreeSet<>()).readObject(in, RunState.class);
            state.restored();
            return state;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Kryo kryo(Set<String> classes) {
        Kryo kryo = new Kryo(
                new DefaultClassResolver() {
                    @Override
                    public Registration registerImplicit(@SuppressWarnings("rawtypes") Class type) {
                        if (!ALLOWED.matcher(type.getName()).matches()) {
                            throw new IllegalArgumentException("the twin's state cannot hold a " + type.getName());
                        }
                        classes.add(type.getName());
                        return super.registerImplicit(type);
                    }
                },
                new MapReferenceResolver());
        kryo.setRegistrationRequired(false);
        kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
        kryo.addDefaultSerializer(Message.class, new Messages());
        kryo.addDefaultSerializer(Frame.class, new Frames());
        return kryo;
    }

    private static long layoutOf(Collection<String> classes) {
        long digest = 0;
        for (String name : classes) {
            try {
                for (Field field :
                        name.startsWith("io.fabrictwin.") ? Class.forName(name).getDeclaredFields() : new Field[0]) {
                    if (!Modifier.isStatic(field.getModifiers()) || field.isEnumConstant()) {
                        digest = 31 * digest + field.toGenericString().hashCode();
                    }
                }
            } catch (ClassNotFoundException e) {
                return 0;
            }
        }
        return digest;
    }

    private static final class Messages extends Serializer<Message> {
        @Override
        public void write(Kryo kryo, Output out, Message message) {
            kryo.writeObject(out, message.toByteArray());
        }

        @Override
        public Message read(Kryo kryo, Input in, Class<? extends Message> type) {
            try {
                return Internal.getDefaultInstance(type)
                        .getParserForType()
                        .parseFrom(kryo.readObject(in, byte[].class));
            } catch (InvalidProtocolBufferException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static final class Frames extends Serializer<Frame> {
        @Override
        public void write(Kryo kryo, Output out, Frame frame) {
            kryo.writeObject(out, TelemetryCodec.encode(Scope.live(""), frame));
        }

        @Override
        public Frame read(Kryo kryo, Input in, Class<? extends Frame> type) {
            return (Frame)
                    TelemetryCodec.decode(kryo.readObject(in, byte[].class)).telemetry();
        }
    }
}
