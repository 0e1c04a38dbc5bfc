package io.fabrictwin.collectors.fboss;

import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.importers.BadMessage;
import io.fabrictwin.collectors.importers.Documents;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The frames of a file to which the output of {@code fboss2} was appended, sample after sample. A bad reply costs only itself. */
public final class FbossFile implements StampedFrames {
    static final int BUFFER_CHARS = 1 << 16;

    /** In one sample. */
    static final int MAX_UNREADABLE = 1000;

    private static final int MAX_STRUCTS = 100_000;
    private static final Pattern MARK = Pattern.compile(
            "\"(hwPortStats|sysPortStatsMap|inBytes_|queueOutBytes_|queueWatermarkBytes_|portOperState|fabricEntries|switchIdToSwitchInfo)\"\\s*:");

    private final InputFile input;
    private final Documents documents;
    private final Tally tally = new Tally();
    private final Map<String, FbossMapper> mappers = new LinkedHashMap<>();
    private final Queue<Frame> ready = new ArrayDeque<>();
    private AgentSample sample = new AgentSample();
    private String device;
    private int unreadable;
    private boolean ended;

    private FbossFile(InputFile input) {
        this.input = input;
        documents = new Documents(input.text(), BUFFER_CHARS);
        device = input.name()
                .substring(input.name().lastIndexOf('/') + 1)
                .replaceFirst("(?i)(?<=.)(\\.(json|jsonl|txt|log|out|gz)){1,4}$", "")
                .replace('|', '_');
    }

    /** Returns null, having used nothing up, where the file is not FBOSS's. */
    public static @Nullable FbossFile open(InputFile input) throws IOException {
        return MARK.matcher(input.headText(BUFFER_CHARS)).find() ? new FbossFile(input) : null;
    }

    @Override
    public @Nullable Frame next() throws IOException {
        while (ready.isEmpty() && !ended) {
            try {
                take(AgentSample.read(documents));
            } catch (BadMessage e) {
                skip(String.valueOf(e.getMessage()));
            }
        }
        return ready.poll();
    }

    private void take(@Nullable AgentSample reply) {
        if (reply == null || sample.overlaps(reply)) {
            endSample();
        }
        if (reply != null) {
            sample.add(reply);
            if (sample.size() > MAX_STRUCTS) {
                throw refusal("a sample has more than the limit of " + MAX_STRUCTS + " ports and system ports");
            }
            return;
        }
        ended = true;
        mappers.values().forEach(FbossMapper::finish);
        if (mappers.isEmpty()) {
            throw new BadInputException(
                    name()
                            + ": holds no counters of FBOSS, which alone tell the time; add the output of 'fboss2 show fsdb stats /agent' to each sample");
        }
    }

    private void endSample() {
        device = FbossMapper.isName(sample.hostname()) ? sample.hostname() : device;
        long stampNs = sample.stampNs();
        if (stampNs > 0) {
            mappers.computeIfAbsent(device, name -> new FbossMapper(name, MappingOptions.DEFAULT, tally, ready::add))
                    .map(sample, stampNs);
        } else if (!sample.isEmpty()) {
            tally.bad("line " + line() + ": a sample without counters, and so without a time");
        }
        if (mappers.size() > MAX_DEVICES) {
            throw refusal(TOO_MANY_DEVICES);
        }
        sample = new AgentSample();
        unreadable = 0;
    }

    private void skip(String problem) {
        if (documents.isOverlong()) {
            throw refusal("holds " + Documents.OVERLONG + "; ask for narrower paths, such as /agent/hwPortStats");
        }
        if (documents.isCut()) {
            throw refusal("the file ends in the middle of a reply; copy it again, or remove that one");
        }
        if (++unreadable > MAX_UNREADABLE) {
            throw refusal("follows more than the limit of " + MAX_UNREADABLE + " lines or replies that cannot be read");
        }
        if (!AgentSample.isFsdbTime(problem)) {
            tally.bad("line " + line() + ": " + problem);
        }
    }

    private BadInputException refusal(String problem) {
        return BadInputException.at(name(), line(), problem);
    }

    @Override
    public String name() {
        return input.name();
    }

    @Override
    public long line() {
        return documents.line();
    }

    @Override
    public double progress() {
        return input.progress();
    }

    @Override
    public List<String> warnings() {
        Stream<String> bad = tally.badExamples().stream()
                .limit(1)
                .map(first ->
                        tally.counts().badValues() + " of its replies or values could not be read, such as " + first);
        return Stream.concat(
                        bad,
                        mappers.values().stream()
                                .flatMap(mapper -> mapper.assumptions().stream())
                                .distinct())
                .map(warning -> name() + ": " + warning)
                .toList();
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
