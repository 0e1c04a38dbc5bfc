package io.fabrictwin.formats.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A cabling plan as CSV, a cable to a row. The header is the format's version: a later one adds columns, and never
 * changes the meaning of these.
 */
public final class CablingPlan {
    private static final List<String> ENDS = List.of("device", "link", "peer_device", "peer_link");
    private static final String SPEED = "speed_bps";
    private static final List<String> OPTIONAL =
            List.of(SPEED, "label", "faceplate", "rack", "peer_faceplate", "peer_rack");
    private static final List<String> HOST_MAP = List.of("host", "device", "port");
    private static final int SPEED_COLUMN = ENDS.size();
    private static final int LABEL_COLUMN = SPEED_COLUMN + 1;
    private static final long SLOWEST_LINK_BPS = 1_000_000;

    private static final Pattern SPEED_WORD = Pattern.compile("speed|bps|bandwidth|^(bit|line|link|data)?rate$");
    private static final Pattern SPEED_CELL =
            Pattern.compile("(?i)[\\d.,]{1,12} ?(g|gb|ge|gbe|[mgt](bps|b/s|bit/s))|\\d{4,7}0{6}");

    private record Listing(PlannedCable cable, long line) {
        Endpoint peerOf(Endpoint end) {
            return (cable.a().endpoint().equals(end) ? cable.b() : cable.a()).endpoint();
        }
    }

    private final CsvRows rows;
    private final Consumer<String> warnings;
    private final Map<Endpoint, Listing> byEnd = new LinkedHashMap<>();
    private final Set<Integer> unreadColumns = new LinkedHashSet<>();
    private final Set<String> warned = new HashSet<>();
    private long headerLine;

    private CablingPlan(CsvRows rows, Consumer<String> warnings) {
        this.rows = rows;
        this.warnings = warnings;
    }

    public static List<PlannedCable> read(Path file) {
        return read(file, warning -> {});
    }

    /** Also reads NetBox's exports, and a map of hosts. A cable may be listed again, from either end, if the listings agree. */
    public static List<PlannedCable> read(Path file, Consumer<String> warnings) {
        try (InputFile input = InputFile.open(file, CsvRows.MAX_SMALL_TABLE_MIB)) {
            List<PlannedCable> cables = read(input, warnings);
            if (cables.isEmpty()) {
                throw new BadInputException(file + ": lists no cable; draft a plan with 'fabric-twin cabling --draft'");
            }
            return cables;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<PlannedCable> read(InputFile input, Consumer<String> warnings) throws IOException {
        CsvHeader own = CsvHeader.find(input, ENDS);
        if (own != null) {
            return new CablingPlan(new CsvRows(input, own, ENDS, OPTIONAL), warnings).cables();
        }
        List<PlannedCable> exported = NetBoxExport.read(input, warnings);
        if (exported != null) {
            return exported;
        }
        CsvHeader hosts = CsvHeader.find(input, HOST_MAP);
        if (hosts == null || hosts.position("host") < 0) {
            throw CsvHeader.notFound(
                    input,
                    "expected the header " + String.join(",", ENDS)
                            + ", or that of NetBox's export of cables, in English");
        }
        CsvRows rows = new CsvRows(input, hosts, HOST_MAP, List.of("nic"));
        List<PlannedCable> cables = new ArrayList<>();
        while (rows.next()) {
            cables.add(toHost(
                    new Endpoint(rows.name(1), rows.name(2)), rows.name(0), rows.cell(3), PlannedCable.Listing.PLAN));
        }
        return cables;
    }

    /** A row of a map of hosts. Of several names of its NIC, that of the interface is taken, which is the one in LLDP. */
    public static PlannedCable toHost(Endpoint port, String host, String nicNames, PlannedCable.Listing listing) {
        String nic = Stream.of(nicNames.strip().split("[\\s|,;]+", -1))
                .min(Comparator.comparing(name -> name.contains("_")))
                .orElse("");
        return new PlannedCable(
                PlannedCable.End.of(port), PlannedCable.End.of(new Endpoint(host, nic)), 0, "", listing);
    }

    public static void write(List<Cable> cables, Writer out) throws IOException {
        CsvWriter csv = CsvOutput.writer(out);
        csv.writeRecord(Stream.concat(ENDS.stream(), Stream.of(SPEED)).toList());
        for (Cable cable : cables) {
            csv.writeRecord(
                    CsvOutput.guard(cable.a().device()),
                    CsvOutput.guard(cable.a().name()),
                    CsvOutput.guard(cable.b().device()),
                    CsvOutput.guard(cable.b().name()),
                    cable.speedBps() == 0 ? "" : Long.toString(cable.speedBps()));
        }
        csv.flush();
    }

    private List<PlannedCable> cables() {
        while (rows.next()) {
            if (rows.header().line() != headerLine) {
                findUnreadColumns(rows.header());
            }
            for (int position : unreadColumns) {
                if (SPEED_CELL.matcher(rows.cellAt(position)).matches()) {
                    throw unreadSpeeds(rows.header().labels().get(position));
                }
                if (!rows.cellAt(position).isEmpty()) {
                    warnOf(position);
                }
            }
            add(new PlannedCable(
                    end(0, LABEL_COLUMN + 1),
                    end(2, LABEL_COLUMN + 3),
                    speedBps(),
                    note(LABEL_COLUMN),
                    PlannedCable.Listing.PLAN));
        }
        return byEnd.values().stream().map(Listing::cable).distinct().toList();
    }

    private PlannedCable.End end(int device, int faceplate) {
        return new PlannedCable.End(
                new Endpoint(rows.name(device), rows.name(device + 1)), note(faceplate), note(faceplate + 1));
    }

    private String note(int column) {
        return rows.cell(column).isEmpty() ? "" : rows.name(column);
    }

    /** Without a speed column, any other may be meant for it. To pass over that one would check no speed at all. */
    private void findUnreadColumns(CsvHeader header) {
        headerLine = header.line();
        unreadColumns.clear();
        boolean hasSpeeds = header.position(SPEED) >= 0;
        List<String> known = Stream.concat(ENDS.stream(), OPTIONAL.stream())
                .map(CsvHeader::key)
                .toList();
        for (int position = 0; position < header.labels().size(); position++) {
            String label = header.labels().get(position);
            String key = CsvHeader.key(label);
            if (known.contains(key)) {
                continue;
            }
            boolean namesSpeed = SPEED_WORD.matcher(key).find()
                    || Nearest.distance(key, CsvHeader.key(SPEED)) <= 2
                    || Nearest.distance(key, "speed") <= 1;
            if (namesSpeed && !hasSpeeds) {
                throw unreadSpeeds(label);
            }
            if (!hasSpeeds) {
                unreadColumns.add(position);
            }
            if (namesSpeed) {
                warnOf(position);
            }
        }
    }

    private void warnOf(int position) {
        String label = rows.header().labels().get(position);
        if (warned.add(label)) {
            warnings.accept(rows.header().file() + ": the column " + Text.quote(label) + " is not read; only speeds in "
                    + SPEED + " are checked");
        }
    }

    private BadInputException unreadSpeeds(String label) {
        return rows.header()
                .error("the column " + Text.quote(label) + " seems to hold speeds; name it " + SPEED
                        + ", or add an empty column " + SPEED + " to leave speeds unchecked");
    }

    private void add(PlannedCable planned) {
        Cable cable = planned.cable();
        if (cable.a().equals(cable.b())) {
            throw rows.error(Text.quote(cable.a().toString()) + " is cabled to itself");
        }
        requireFree(cable.a(), cable.b());
        requireFree(cable.b(), cable.a());
        Listing earlier = byEnd.get(cable.a());
        long earlierBps = earlier == null ? 0 : earlier.cable().speedBps();
        if (earlier == null || earlierBps == 0) {
            PlannedCable first = earlier == null ? planned : earlier.cable();
            Listing listing = new Listing(
                    new PlannedCable(first.a(), first.b(), cable.speedBps(), first.label(), first.listing()),
                    rows.line());
            byEnd.put(cable.a(), listing);
            byEnd.put(cable.b(), listing);
        } else if (cable.speedBps() != 0 && cable.speedBps() != earlierBps) {
            throw rows.error("the cable at " + Text.quote(cable.a().toString()) + " has the " + SPEED + " "
                    + cable.speedBps() + " here, and " + earlierBps + " on line " + earlier.line() + "; correct one");
        }
    }

    private void requireFree(Endpoint end, Endpoint peer) {
        Listing earlier = byEnd.get(end);
        if (earlier != null && !earlier.peerOf(end).equals(peer)) {
            throw rows.error(Text.quote(end.toString()) + " is already cabled to "
                    + Text.quote(earlier.peerOf(end).toString()) + " on line " + earlier.line());
        }
    }

    private long speedBps() {
        String cell = rows.cell(SPEED_COLUMN);
        if (cell.isEmpty()) {
            return 0;
        }
        long speedBps;
        try {
            speedBps = Quantities.bitsPerSecond(cell);
        } catch (BadInputException e) {
            throw rows.error(SPEED + ": " + e.getMessage());
        }
        if (speedBps < SLOWEST_LINK_BPS) {
            throw rows.error(SPEED + ": " + Text.quote(cell) + " is too slow for a link; give a unit, as in 400G");
        }
        return speedBps;
    }
}
