package io.fabrictwin.collectors.importers;

import io.fabrictwin.collectors.gnmi.decode.RecordingMapper;
import io.fabrictwin.collectors.importers.MessageReader.Syntax;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The frames of a file that gnmic or Telegraf wrote. A bad message costs only itself; a cut file is refused. */
public final class ForeignFile implements StampedFrames {
    private static final int HEAD_BYTES = 1 << 16;
    private static final int MAX_FIRST_DUMP = 20_000;
    private static final int MAX_DOCUMENTS_WITHOUT_DATA = 100_000;
    /** Messages this near in time share frames. It is half of the shortest window. */
    private static final long BATCH_NS = 50_000_000L;
    /** Some boxes stamp a leaf with its last change. A stamp this far behind its device's newest is taken for one. */
    private static final long STALE_NS = 60_000_000_000L;

    private record Placed(Message message, long line) {}

    private final InputFile input;
    private final MessageReader reader;
    private final RecordingMapper mapper;
    private final String unnamed;
    private final DeviceNames names = new DeviceNames();
    private final Caveats caveats = new Caveats();
    private final Queue<Placed> pending = new ArrayDeque<>();
    private final Queue<Frame> ready = new ArrayDeque<>();
    private final Map<String, Long> newestNs = new HashMap<>();

    /** For each source, the targets that have been read ahead and that the mapper has yet to be told of. */
    private final Map<String, Set<String>> targetsAhead = new HashMap<>();

    private boolean started;
    private long goodDocuments;
    private int documentsWithoutData;
    private long lastFreshNs;
    private long batchNs;
    private long line;

    private ForeignFile(InputFile input, Syntax syntax, @Nullable String profile) throws IOException {
        this.input = input;
        this.reader = new MessageReader(input.text(), syntax);
        this.mapper = new RecordingMapper(profile, ready::add);
        this.unnamed = input.name()
                .substring(input.name().lastIndexOf('/') + 1)
                .replaceFirst("(?i)(?<=.)(\\.(json|jsonl|ndjson|protojson|lp|influx|txt|log|out|gz)){1,4}$", "");
    }

    /**
     * Returns null, having used nothing up, where the file is no such tool's.
     *
     * @param profile a gNMI profile's name or file; null for all that are built in
     */
    public static @Nullable ForeignFile open(InputFile input, @Nullable String profile) throws IOException {
        Syntax syntax = Syntax.of(input.headText(HEAD_BYTES));
        return syntax == null ? null : new ForeignFile(input, syntax, profile);
    }

    @Override
    public @Nullable Frame next() throws IOException {
        if (!started) {
            started = true;
            readFirstDump();
        }
        while (ready.isEmpty() && (!pending.isEmpty() || readDocument(new ArrayList<>()))) {
            Placed next = pending.poll();
            if (next != null) {
                map(next);
            }
        }
        if (ready.isEmpty()) {
            mapper.flush();
        }
        if (goodDocuments == 0 && !mapper.tally().badExamples().isEmpty()) {
            throw new BadInputException(name() + ": holds no telemetry; "
                    + mapper.tally().badExamples().get(0));
        }
        return ready.poll();
    }

    /** Looks ahead until something is reported twice, to learn each device's time of day. */
    private void readFirstDump() throws IOException {
        Set<Integer> subjects = new HashSet<>();
        List<Message> messages = new ArrayList<>();
        boolean repeats = false;
        while (!repeats && pending.size() < MAX_FIRST_DUMP && readDocument(messages)) {
            for (Message message : messages) {
                repeats |= !subjects.add(message.subject());
                if (!repeats) {
                    newestNs.merge(message.source(), message.stampNs(), Math::max);
                }
            }
        }
    }

    private boolean readDocument(List<Message> messages) throws IOException {
        messages.clear();
        boolean more = true;
        try {
            more = reader.read(messages);
            goodDocuments += more ? 1 : 0;
        } catch (BadMessage e) {
            goodDocuments += messages.size();
            mapper.tally().bad("line " + reader.line() + ": " + e.getMessage());
        }
        documentsWithoutData = messages.isEmpty() ? documentsWithoutData + 1 : 0;
        if (reader.isOverlong()) {
            throw refusal("holds " + Documents.OVERLONG + "; remove it");
        }
        if (reader.isCut()) {
            throw refusal("the file ends in the middle of a message; copy it again, or remove that one");
        }
        if (documentsWithoutData > MAX_DOCUMENTS_WITHOUT_DATA) {
            throw refusal(
                    "follows more than the limit of " + MAX_DOCUMENTS_WITHOUT_DATA + " lines or messages without data");
        }
        for (Message message : messages) {
            targetsAhead
                    .computeIfAbsent(message.source(), unused -> new TreeSet<>())
                    .add(message.target());
            if (targetsAhead.size() > MAX_DEVICES) {
                throw refusal(TOO_MANY_DEVICES);
            }
            names.learn(message);
            caveats.note(message);
            pending.add(new Placed(message, reader.line()));
        }
        return more;
    }

    private BadInputException refusal(String problem) {
        return BadInputException.at(name(), reader.line(), problem);
    }

    private void map(Placed placed) throws IOException {
        Message message = placed.message();
        long arrivalNs = arrivalNs(message);
        if (Math.abs(arrivalNs - batchNs) >= BATCH_NS) {
            mapper.flush();
            batchNs = arrivalNs;
        }
        line = placed.line();
        awaitHostname(message);
        if (caveats.admits(message, mapper.tally())) {
            String device = names.of(message.source().isBlank() ? unnamed : message.source());
            Set<String> targets = Objects.requireNonNull(targetsAhead.get(message.source()));
            targets.forEach(target -> mapper.expect(device, target));
            targets.clear();
            message.mapInto(mapper, device, arrivalNs);
        }
    }

    /** Looks ahead through a device's first sample, in which it may tell its name. */
    private void awaitHostname(Message first) throws IOException {
        List<Message> messages = new ArrayList<>();
        boolean repeats = false;
        while (names.mayYetTell(first.source())
                && !repeats
                && pending.size() < MAX_FIRST_DUMP
                && readDocument(messages)) {
            repeats = messages.stream().anyMatch(later -> later.subject() == first.subject());
        }
    }

    private long arrivalNs(Message message) {
        long newest = newestNs.getOrDefault(message.source(), 0L);
        if (message.stampNs() == 0 || message.stampNs() < newest - STALE_NS) {
            return lastFreshNs == 0 ? newest : lastFreshNs;
        }
        newestNs.put(message.source(), Math.max(newest, message.stampNs()));
        lastFreshNs = message.stampNs();
        return lastFreshNs;
    }

    @Override
    public String name() {
        return input.name();
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public double progress() {
        return input.progress();
    }

    @Override
    public List<String> warnings() {
        return caveats.warnings(mapper).stream()
                .map(warning -> name() + ": " + warning)
                .toList();
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
