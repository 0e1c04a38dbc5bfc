package io.fabrictwin.schemas.fabric;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.CsvTable;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A cabling plan as CSV, a cable to a row. The heading is the format's version: a later one adds columns, and never
 * changes the meaning of these.
 */
public final class CablingPlan {
    private static final List<String> ENDS = List.of("device", "link", "peer_device", "peer_link");
    private static final String SPEED = "speed_bps";
    private static final long SLOWEST_LINK_BPS = 1_000_000;

    private record Use(Endpoint peer, long line) {}

    private CablingPlan() {}

    /** A cable may be listed from both its ends; an end with two different peers is refused. */
    public static List<Cable> read(Path file) {
        List<Cable> cables = new ArrayList<>();
        Map<Endpoint, Use> uses = new HashMap<>();
        for (CsvTable.Row row : CsvTable.read(file, ENDS)) {
            Endpoint a = new Endpoint(row.required("device"), row.required("link"));
            Endpoint b = new Endpoint(row.required("peer_device"), row.required("peer_link"));
            if (a.equals(b)) {
                throw row.error(Text.quote(a.toString()) + " is cabled to itself");
            }
            boolean isNew = !uses.containsKey(a);
            claim(uses, a, b, row);
            claim(uses, b, a, row);
            if (isNew) {
                cables.add(new Cable(a, b, speed(row)));
            }
        }
        if (cables.isEmpty()) {
            throw new BadInputException(file + ": lists no cable; draft a plan with 'fabric-twin cabling --draft'");
        }
        return cables;
    }

    public static void write(List<Cable> cables, Writer out) throws IOException {
        CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
        csv.writeRecord("device", "link", "peer_device", "peer_link", SPEED);
        for (Cable cable : cables) {
            csv.writeRecord(
                    CsvTable.inert(cable.a().device()),
                    CsvTable.inert(cable.a().name()),
                    CsvTable.inert(cable.b().device()),
                    CsvTable.inert(cable.b().name()),
                    cable.speedBps() == 0 ? "" : Long.toString(cable.speedBps()));
        }
        csv.flush();
    }

    private static void claim(Map<Endpoint, Use> uses, Endpoint end, Endpoint peer, CsvTable.Row row) {
        Use earlier = uses.putIfAbsent(end, new Use(peer, row.line()));
        if (earlier != null && !earlier.peer().equals(peer)) {
            throw row.error(Text.quote(end.toString()) + " is already cabled to "
                    + Text.quote(earlier.peer().toString()) + " on line " + earlier.line());
        }
    }

    private static long speed(CsvTable.Row row) {
        String cell = row.optional(SPEED);
        if (cell.isEmpty()) {
            return 0;
        }
        long speedBps;
        try {
            speedBps = Quantities.bitsPerSecond(cell.replaceFirst("([eE])\\+", "$1"));
        } catch (BadInputException e) {
            throw row.error(SPEED + ": " + e.getMessage());
        }
        if (speedBps < SLOWEST_LINK_BPS) {
            throw row.error(SPEED + ": " + Text.quote(cell) + " is too slow for a link; give a unit, as in 400G");
        }
        return speedBps;
    }
}
