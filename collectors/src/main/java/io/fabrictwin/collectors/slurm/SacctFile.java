package io.fabrictwin.collectors.slurm;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.TextFile;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The output of {@code sacct --parsable2}. Job steps, and jobs that never started, are passed over. */
public final class SacctFile {
    public static final String COMMAND = "sacct --allusers --allocations --duplicates --parsable2"
            + " --format=JobID,JobName,User,State,Start,End,NodeList";

    private static final long MAX_ALLOCATED_HOSTS = 5_000_000;
    private static final Set<String> NO_TIME = Set.of("", "unknown", "none");

    /**
     * What the file held.
     *
     * @param localTimes whether it had times without a zone, which were read in the given one
     */
    public record Content(List<SlurmJob> jobs, int neverStarted, boolean localTimes, List<String> warnings) {}

    private final Path file;
    private final ZoneId zone;
    private final List<String> warnings = new ArrayList<>();
    private List<String> headings = List.of();
    private int line;
    private boolean localTimes;

    private SacctFile(Path file, ZoneId zone) {
        this.file = file;
        this.zone = zone;
    }

    /** Reads times without a zone, as sacct prints them by default, in the given zone. */
    public static Content read(Path file, ZoneId zone) {
        return new SacctFile(file, zone).parse(TextFile.read(file));
    }

    private Content parse(String text) {
        List<SlurmJob> jobs = new ArrayList<>();
        int neverStarted = 0;
        long allocatedHosts = 0;
        for (String row : text.lines().toList()) {
            line++;
            List<String> asHeadings =
                    Arrays.asList(row.toLowerCase(Locale.ROOT).strip().split("\\|", -1));
            if (asHeadings.contains("nodelist") && asHeadings.contains("start")) {
                takeHeadings(asHeadings);
            } else if (!headings.isEmpty() && !row.isBlank()) {
                List<String> cells = cells(row.strip());
                if (id(cells).contains(".")) {
                    continue;
                }
                SlurmJob job = job(cells);
                if (job == null) {
                    neverStarted++;
                    continue;
                }
                allocatedHosts += job.hosts().size();
                if (allocatedHosts > MAX_ALLOCATED_HOSTS) {
                    throw error("the jobs so far name over " + MAX_ALLOCATED_HOSTS + " hosts; import a shorter time");
                }
                jobs.add(job);
            }
        }
        if (headings.isEmpty()) {
            throw new BadInputException(
                    file + ": has no sacct heading with Start and NodeList; write it with: " + COMMAND);
        }
        if (!text.endsWith("\n") && !text.endsWith("\r")) {
            warnings.add(file + ":" + line + ": has no line end; if the file was cut off, this job may lack hosts");
        }
        return new Content(jobs, neverStarted, localTimes, warnings);
    }

    private void takeHeadings(List<String> found) {
        if (!found.contains("end") || (!found.contains("jobid") && !found.contains("jobidraw"))) {
            throw error("the columns JobID and End are needed too; write the file with: " + COMMAND);
        }
        headings = found;
    }

    /** sacct escapes nothing, so a bar in a job's name shows as extra cells. */
    private List<String> cells(String row) {
        List<String> cells = new ArrayList<>(Arrays.asList(row.split("\\|", -1)));
        int name = headings.indexOf("jobname");
        if (name >= 0 && cells.size() > headings.size()) {
            List<String> pieces = cells.subList(name, name + 1 + cells.size() - headings.size());
            String joined = String.join("|", pieces);
            pieces.clear();
            cells.add(name, joined);
        }
        if (cells.size() != headings.size()) {
            throw error("has " + cells.size() + " fields, and the heading " + headings.size() + "; was it cut off?");
        }
        return cells;
    }

    private @Nullable SlurmJob job(List<String> cells) {
        Instant start = time(cell(cells, "start"), false);
        String nodeList = cell(cells, "nodelist");
        if (start == null || nodeList.isEmpty() || nodeList.equalsIgnoreCase("None assigned")) {
            return null;
        }
        Instant end = time(cell(cells, "end"), true);
        if (end != null && end.isBefore(start)) {
            throw error("the job ends before it starts");
        }
        List<String> hosts;
        try {
            hosts = HostList.expand(nodeList);
        } catch (BadInputException e) {
            throw error(String.valueOf(e.getMessage()));
        }
        return new SlurmJob(
                id(cells), cell(cells, "jobname"), cell(cells, "user"), cell(cells, "state"), start, end, hosts);
    }

    private String id(List<String> cells) {
        String id = cell(cells, headings.contains("jobid") ? "jobid" : "jobidraw");
        if (id.isEmpty()) {
            throw error("the JobID is empty");
        }
        return id;
    }

    private @Nullable Instant time(String text, boolean isEnd) {
        if (NO_TIME.contains(text.toLowerCase(Locale.ROOT))) {
            return null;
        }
        String iso = text.replace(' ', 'T').replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
        try {
            if (text.matches("\\d{9,10}")) {
                return Instant.ofEpochSecond(Long.parseLong(text));
            }
            if (!iso.matches("(19[789]|2[01]\\d)\\d-.*")) {
                throw new DateTimeException("out of range");
            }
            return iso.matches(".*T.*[Z+-].*")
                    ? OffsetDateTime.parse(iso).toInstant()
                    : local(LocalDateTime.parse(iso), isEnd);
        } catch (DateTimeException e) {
            throw error(Text.quote(text)
                    + " is not a time such as 2026-03-01T02:14:00; unset SLURM_TIME_FORMAT, or set it to %s");
        }
    }

    private Instant local(LocalDateTime time, boolean isEnd) {
        localTimes = true;
        ZonedDateTime zoned = time.atZone(zone);
        if (zone.getRules().getValidOffsets(time).size() > 1) {
            warnings.add(file + ":" + line + ": " + time + " came twice in " + zone
                    + ", so the longer run was taken; SLURM_TIME_FORMAT=%s gives exact times");
        }
        return (isEnd ? zoned.withLaterOffsetAtOverlap() : zoned.withEarlierOffsetAtOverlap()).toInstant();
    }

    private String cell(List<String> cells, String heading) {
        int index = headings.indexOf(heading);
        return index < 0 ? "" : cells.get(index).strip();
    }

    private BadInputException error(String problem) {
        return BadInputException.at(file, line, problem);
    }
}
