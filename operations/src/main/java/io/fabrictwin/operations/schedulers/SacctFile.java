package io.fabrictwin.operations.schedulers;

import io.fabrictwin.formats.csv.CsvHeader;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.hosts.HostList;
import io.fabrictwin.formats.timeline.Timestamps;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code sacct --parsable2}. Job steps, and jobs that never started, are passed over. Any user of the
 * cluster can make a row odd, so a row that cannot be read costs only itself.
 */
public final class SacctFile {
    public static final String COMMAND = "sacct --allusers --allocations --duplicates --parsable2"
            + " --format=JobID,JobName,User,State,Start,End,NodeList";

    private static final List<String> COLUMNS = List.of("Start", "End", "NodeList");
    private static final long MAX_ALLOCATED_HOSTS = 5_000_000;
    private static final int MAX_ODD_ROWS = 10_000;

    private static final int MAX_NAMED_ROWS = 5;
    private static final long EARLIEST_NS = 100_000_000_000_000_000L;
    private static final Set<String> NO_TIME = Set.of("", "unknown", "none", "n/a");

    private final ZoneId zone;
    private final Timestamps timestamps;
    private final List<ScheduledJob> jobs = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> oddRows = new ArrayList<>();

    /** The lines so far of a row that has too few fields, as where a job's name holds a line break. */
    private final StringBuilder begun = new StringBuilder();

    private CsvHeader header;
    private SacctFields fields;
    private List<String> keys;
    private String lastStep = "";
    private long begunLine;
    private int begunPieces;
    private int neverStarted;
    private long allocatedHosts;

    private SacctFile(CsvHeader header, ZoneId zone) {
        this.zone = zone;
        this.timestamps = new Timestamps(zone);
        this.header = checked(header);
        this.fields = new SacctFields(header);
        this.keys = header.keys();
    }

    /** Reads times without a zone, as sacct prints them by default, in the given zone. */
    static JobListing read(InputFile input, ZoneId zone) throws IOException {
        CsvHeader header = CsvHeader.find(input, COLUMNS);
        if (header == null) {
            throw CsvHeader.notFound(
                    input,
                    "has no header that parts Start, End and NodeList by a separator; write it with: " + COMMAND);
        }
        StringWriter text = new StringWriter();
        input.text().transferTo(text);
        return new SacctFile(header, zone).parse(text.toString());
    }

    private static CsvHeader checked(CsvHeader header) {
        try {
            header.require(COLUMNS);
            header.require(List.of(header.position("JobIDRaw") >= 0 ? "JobIDRaw" : "JobID"));
            return header;
        } catch (BadInputException e) {
            throw new BadInputException(e.getMessage() + " (write the file with: " + COMMAND + ")", e);
        }
    }

    private JobListing parse(String text) {
        long line = header.line();
        for (Iterator<String> lines = text.lines().skip(line).iterator(); lines.hasNext(); ) {
            takeLine(lines.next(), ++line);
        }
        dropBegunRow();
        if (jobs.isEmpty() && neverStarted == 0 && !oddRows.isEmpty()) {
            throw new BadInputException(oddRows.get(0));
        }
        if (jobs.isEmpty() && neverStarted == 0 && !lastStep.isEmpty()) {
            throw new BadInputException(header.file() + ": holds only job steps, such as " + Text.quote(lastStep)
                    + "; write it with: " + COMMAND);
        }
        oddRows.stream().limit(MAX_NAMED_ROWS).forEach(row -> warnings.add(row + "; the row was left out"));
        if (!text.endsWith("\n") && !text.endsWith("\r")) {
            warnings.add(at(line) + "has no line end; if the file was cut off, this job may lack hosts");
        }
        if (timestamps.sawNoSeconds()) {
            warnings.add(header.file() + ": times have no seconds, as when a spreadsheet has dropped them");
        }
        return new JobListing(jobs, neverStarted, oddRows.size(), timestamps.sawNoZone(), warnings);
    }

    private void takeLine(String text, long line) {
        boolean isOpen = !begun.isEmpty();
        boolean isEmpty = text.startsWith("#") || text.chars().noneMatch(Character::isLetterOrDigit);
        if ((isEmpty && !isOpen) || takeRepeatedHeader(text, line)) {
            return;
        }
        int pieces = fields.pieces(text).size();
        boolean mayBegin = fields.mayBeginRow(text);
        boolean begins = mayBegin || !(isOpen || fields.endsInFreeText());
        List<String> whole = begins ? fields.cut(text) : null;
        if (whole != null) {
            dropBegunRow();
            takeRow(whole, line);
        } else if (isOpen && (!mayBegin || begunPieces + pieces - 1 == fields.count())) {
            continueBegunRow(text, pieces);
        } else if (begins) {
            dropBegunRow();
            begun.append(text);
            begunLine = line;
            begunPieces = pieces;
        }
        // Any other line is the rest of the last field of the row above, which is not read.
    }

    private void continueBegunRow(String text, int pieces) {
        begun.append('\n').append(text);
        begunPieces += pieces - 1;
        boolean mayBeWhole = pieces > 1 && begunPieces >= fields.count() && begunPieces <= SacctFields.MAX_PIECES;
        List<String> row = mayBeWhole ? fields.cut(begun.toString()) : null;
        if (row != null) {
            begun.setLength(0);
            takeRow(row, begunLine);
        }
    }

    private void dropBegunRow() {
        if (!begun.isEmpty()) {
            begun.setLength(0);
            leaveOut(
                    begunLine,
                    "has " + begunPieces + " fields, and the header " + fields.count()
                            + (begunPieces < fields.count() ? "; was it cut off?" : ", and they cannot be told apart"));
        }
    }

    private boolean takeRepeatedHeader(String text, long line) {
        CsvHeader later = text.toLowerCase(Locale.ROOT).contains("nodelist")
                ? header.repeatedBy(header.split(text), line, COLUMNS)
                : null;
        if (later == null || later.keys().stream().noneMatch(key -> key.startsWith("jobid"))) {
            return false;
        }
        dropBegunRow();
        header = later;
        fields = new SacctFields(later);
        keys = later.keys();
        return true;
    }

    private void takeRow(List<String> row, long line) {
        String id = field(row, keys.contains("jobid") ? "jobid" : "jobidraw");
        if (id.contains(".")) {
            lastStep = id;
            return;
        }
        ScheduledJob job;
        try {
            job = job(id, row, line);
        } catch (BadInputException e) {
            leaveOut(line, String.valueOf(e.getMessage()));
            return;
        }
        if (job == null) {
            neverStarted++;
            return;
        }
        allocatedHosts += job.hosts().size();
        if (allocatedHosts > MAX_ALLOCATED_HOSTS) {
            throw new BadInputException(
                    at(line) + "the jobs so far name over " + MAX_ALLOCATED_HOSTS + " hosts; import a shorter time");
        }
        jobs.add(job);
    }

    private @Nullable ScheduledJob job(String id, List<String> row, long line) {
        if (id.isEmpty()) {
            throw new BadInputException("the JobID is empty");
        }
        Instant start = time(field(row, "start"), false, line);
        String nodeList = field(row, "nodelist");
        if (start == null || nodeList.isEmpty() || nodeList.equalsIgnoreCase("None assigned")) {
            return null;
        }
        Instant end = time(field(row, "end"), true, line);
        if (end != null && end.isBefore(start)) {
            throw new BadInputException("the job ends before it starts");
        }
        return new ScheduledJob(
                id,
                field(row, "jobname"),
                field(row, "user"),
                field(row, "state"),
                start,
                end,
                HostList.expand(nodeList));
    }

    private @Nullable Instant time(String text, boolean isEnd, long line) {
        if (NO_TIME.contains(text.toLowerCase(Locale.ROOT))) {
            return null;
        }
        long firstNs;
        long lastNs;
        try {
            firstNs = timestamps.parse(text);
            lastNs = timestamps.parseLatest(text);
        } catch (BadInputException e) {
            throw new BadInputException(e.getMessage() + "; unset SLURM_TIME_FORMAT, or set it to %s", e);
        }
        if (firstNs < EARLIEST_NS) {
            throw new BadInputException(Text.quote(text) + " is before any job's time");
        }
        if (firstNs != lastNs && warnings.size() < MAX_NAMED_ROWS) {
            warnings.add(at(line) + Text.quote(text) + " came twice in " + zone
                    + ", so the longer run was taken; SLURM_TIME_FORMAT=%s gives exact times");
        }
        return Instant.EPOCH.plusNanos(isEnd ? lastNs : firstNs);
    }

    private String field(List<String> row, String key) {
        int position = keys.indexOf(key);
        return position < 0 ? "" : row.get(position);
    }

    private void leaveOut(long line, String problem) {
        oddRows.add(at(line) + problem);
        if (oddRows.size() > MAX_ODD_ROWS) {
            throw new BadInputException(oddRows.get(0) + "; more than " + MAX_ODD_ROWS + " rows cannot be read");
        }
    }

    private String at(long line) {
        return header.file() + ":" + line + ": ";
    }
}
