package io.fabrictwin.collectors.importers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.collectors.gnmi.decode.RecordingMapper;
import io.fabrictwin.collectors.importers.MessageReader.Syntax;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of gnmic's or Telegraf's Kafka topic into frames. Those tools do not key by device, so a device's
 * records come from several partitions, out of order. Each is held for a window, and let go in the order of its device's
 * stamps; sooner where {@value #MAX_HELD_BYTES} bytes are held. A bad record is only counted. Not thread-safe.
 */
public final class ForeignMessages {
    public static final Duration DEFAULT_WINDOW = Duration.ofSeconds(2);

    static final int MAX_HELD_BYTES = 32 << 20;
    /** What follows the source in a key of gnmic's. */
    private static final String KEY_MARK = ":::";

    private record Held(Message message, String source, long sinceNs, long sequence, int bytes) {}

    private static final Comparator<Held> BY_STAMP =
            Comparator.<Held>comparingLong(held -> held.message().stampNs()).thenComparingLong(Held::sequence);

    private final RecordingMapper mapper;
    private final long windowNs;
    private final DeviceNames names = new DeviceNames();
    private final Caveats caveats = new Caveats();
    private final Queue<Held> byArrival = new ArrayDeque<>();
    private final Map<String, Queue<Held>> bySource = new HashMap<>();
    private final Set<String> introduced = new HashSet<>();
    private long sequence;
    private long heldBytes;
    private long lastNs;

    /**
     * The frames have no collector, and arrive when they are let go.
     *
     * @param profile a gNMI profile's name or file; null for all that are built in
     */
    public ForeignMessages(@Nullable String profile, Duration window, Consumer<Frame> frames) {
        this.mapper = new RecordingMapper(profile, frames);
        this.windowNs = window.toNanos();
    }

    /** Takes a record in any of the tools' text formats. Its key names the device where its value does not. */
    public void accept(byte @Nullable [] key, byte[] value, long nowNs) {
        lastNs = nowNs;
        String keyText = key == null ? "" : new String(key, UTF_8);
        String keyed = keyText.substring(0, Math.max(0, keyText.indexOf(KEY_MARK)));
        List<Message> messages = decode(new String(value, UTF_8));
        for (Message message : messages) {
            String source = message.source().isBlank() ? keyed : message.source();
            if (source.isBlank()) {
                tally().bad("a record that names no device; in gnmic, set add-target or insert-key");
                continue;
            }
            names.learn(message);
            caveats.note(message);
            Held held = new Held(message, source, nowNs, sequence++, 1 + value.length / messages.size());
            byArrival.add(held);
            bySource.computeIfAbsent(source, unused -> new PriorityQueue<>(BY_STAMP))
                    .add(held);
            heldBytes += held.bytes();
        }
        while (heldBytes > MAX_HELD_BYTES) {
            releaseOldest();
        }
    }

    /** Sends the frames of what has been held for the window. Call it after every poll, an empty one too. */
    public void release(long nowNs) {
        lastNs = nowNs;
        while (!byArrival.isEmpty() && nowNs - byArrival.element().sinceNs() >= windowNs) {
            releaseOldest();
        }
        mapper.flush();
    }

    /** Sends everything that is held. */
    public void drain() {
        while (!byArrival.isEmpty()) {
            releaseOldest();
        }
        mapper.flush();
    }

    public Tally tally() {
        return mapper.tally();
    }

    public List<String> warnings() {
        return caveats.warnings(mapper);
    }

    /** Lets the longest-held message go, after those of its device that bear earlier stamps. */
    private void releaseOldest() {
        Held oldest = byArrival.remove();
        heldBytes -= oldest.bytes();
        Queue<Held> device = bySource.get(oldest.source());
        if (device == null) {
            return;
        }
        if (introduced.size() < RecordingMapper.MAX_BOXES && introduced.add(oldest.source())) {
            device.forEach(held ->
                    mapper.expect(names.of(oldest.source()), held.message().target()));
        }
        while (!device.isEmpty() && BY_STAMP.compare(device.element(), oldest) <= 0) {
            Message message = device.remove().message();
            if (caveats.admits(message, tally())) {
                message.mapInto(mapper, names.of(oldest.source()), lastNs);
            }
        }
        if (device.isEmpty()) {
            bySource.remove(oldest.source());
        }
    }

    private List<Message> decode(String text) {
        List<Message> messages = new ArrayList<>();
        Syntax syntax = Syntax.of(text);
        if (syntax == null && !text.isBlank()) {
            tally().bad("a record that is neither JSON nor line protocol: " + Text.quote(text));
        }
        MessageReader reader = syntax == null ? null : new MessageReader(new StringReader(text), syntax);
        for (boolean more = true; more && reader != null; ) {
            try {
                more = reader.read(messages);
            } catch (BadMessage e) {
                tally().bad(String.valueOf(e.getMessage()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return messages;
    }
}
