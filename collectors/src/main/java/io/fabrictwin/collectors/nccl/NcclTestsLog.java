package io.fabrictwin.collectors.nccl;

import io.fabrictwin.collectors.session.HostFile;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table that a program of nccl-tests prints. Each row's out-of-place time is given to every host of the run. */
public final class NcclTestsLog {
    private static final int MAX_HOSTS = 10_000;
    private static final Pattern LAUNCHER_PREFIX = Pattern.compile("^(\\[\\d+,\\d+]<std\\w+>:| *\\d+: )");
    private static final Pattern RANK = Pattern.compile("#\\s+Rank\\s+(\\d+)\\s.{0,60}?\\bon\\s+(\\S+)\\s+device\\b");
    private static final Pattern PROGRAM = Pattern.compile("# Collective test starting: (\\w{1,64})");
    /** Size, count and type; the operation and root, which old logs may lack; and a time with its two bandwidths. */
    private static final Pattern ROW = Pattern.compile(
            "\\s*+(\\d{1,18})\\s++\\d++\\s++[a-z]\\w*+\\s++(?:[a-z]++\\s++)?(?:-?\\d++\\s++)?(\\d[\\d.]{0,20}(?:e\\+\\d\\d)?)\\s++\\d++\\.\\d++\\s++\\d++\\.\\d++\\s++(?:\\d++|N/A|\\de[-+]\\d\\d)\\s");

    private static final Pattern STAMP = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) (\\d\\d:\\d\\d:\\d\\d)\\s*$");

    private final InputFile input;
    private final long savedNs;
    private final CollectiveTimes times = new CollectiveTimes();
    private final Tally tally = new Tally();
    private final Set<String> hosts = new LinkedHashSet<>();
    private String program = "nccl-tests";
    private boolean untimed;

    private NcclTestsLog(InputFile input) throws IOException {
        this.input = input;
        savedNs = HostFile.savedNs(input);
    }

    public static boolean recognises(String head) {
        return head.contains("# nThread ") || (head.contains(" algbw ") && head.contains(" busbw "));
    }

    public static StampedFrames read(InputFile input) throws IOException {
        NcclTestsLog log = new NcclTestsLog(input);
        CollectiveTimes.eachLine(input, log::take);
        return new HostFile(input, log.times.frames(), log.tally, log.untimed, "no row of results");
    }

    private void take(String whole, long number) {
        String line = LAUNCHER_PREFIX.matcher(whole).replaceFirst("");
        Matcher rank = RANK.matcher(line);
        Matcher named = PROGRAM.matcher(line);
        Matcher row = ROW.matcher(line);
        if (rank.lookingAt()) {
            if (rank.group(1).equals("0")) {
                hosts.clear();
            }
            if (hosts.size() < MAX_HOSTS) {
                hosts.add(rank.group(2));
            }
        } else if (named.lookingAt()) {
            program = named.group(1);
        } else if (row.lookingAt() && !row.group(1).equals("0") && !add(row, line)) {
            tally.bad("line " + number + " has a time that cannot be");
        }
        times.requireRoom(input);
    }

    private boolean add(Matcher row, String line) {
        Matcher stamp = STAMP.matcher(line);
        try {
            boolean stamped = stamp.find();
            untimed |= !stamped;
            double timeNs = stamped
                    ? 1e9
                            * LocalDateTime.parse(stamp.group(1) + "T" + stamp.group(2))
                                    .atZone(ZoneId.systemDefault())
                                    .toEpochSecond()
                    : (double) savedNs;
            double durationUs = Double.parseDouble(row.group(2));
            return (hosts.isEmpty() ? Set.of(HostFile.host(input).replaceAll("[^\\w.-]", "_")) : hosts)
                    .stream().allMatch(host -> times.add(host, program + "|" + row.group(1), timeNs, durationUs));
        } catch (DateTimeParseException | NumberFormatException e) {
            return false;
        }
    }
}
