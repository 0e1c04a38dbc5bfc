package io.fabrictwin.formats.csv;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.PlannedCable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The CSV that NetBox writes of its cables or of its interface connections, or takes as an import of cables. It writes
 * each object as its name, then any second name in brackets, and several objects with commas between them in no order.
 */
final class NetBoxExport {
    /** The columns of the device and the port at each end: since 3.3, before that, and for an import. */
    private static final List<List<String>> CABLES = List.of(
            List.of("Device A", "Termination A", "Device B", "Termination B"),
            List.of("Side A", "Termination A", "Side B", "Termination B"),
            List.of("side_a_device", "side_a_name", "side_b_device", "side_b_name"));

    private static final List<String> OPTIONAL =
            List.of("Rack A", "Rack B", "Label", "ID", "Status", "Type", "side_a_type", "side_b_type");
    private static final int RACK_A = 4;
    private static final int LABEL = 6;
    private static final int ID = 7;
    private static final int STATUS = 8;
    private static final int TYPE = 9;

    private static final List<String> CONNECTIONS = List.of("Device", "Interface", "Connection");
    private static final Pattern WITH_SECOND_NAME = Pattern.compile("(.+?) \\((.+)\\)");
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(", ?(?![^()]{0,64}\\))");
    private static final Pattern NOT_DATA = Pattern.compile("(?i)power|usb|dcim\\.(power|console).*");

    private final CsvRows rows;
    private final Consumer<String> warnings;
    private final List<PlannedCable> cables = new ArrayList<>();
    private final List<Long> unpairedLines = new ArrayList<>();

    private NetBoxExport(CsvRows rows, Consumer<String> warnings) {
        this.rows = rows;
        this.warnings = warnings;
    }

    /** Null where the file is none of these. */
    static @Nullable List<PlannedCable> read(InputFile input, Consumer<String> warnings) throws IOException {
        for (List<String> columns : CABLES) {
            CsvHeader header = headerWith(input, columns);
            if (header != null) {
                return new NetBoxExport(new CsvRows(input, header, columns, OPTIONAL), warnings).cables();
            }
        }
        CsvHeader header = headerWith(input, CONNECTIONS);
        if (header != null) {
            return new NetBoxExport(new CsvRows(input, header, CONNECTIONS, List.of("Reachable")), warnings)
                    .connections();
        }
        header = headerWith(input, List.of("Termination A", "Termination B"));
        if (header != null) {
            throw header.error(
                    "this export of NetBox lacks the columns 'Device A' and 'Device B'; export All Data, and not Current View");
        }
        return null;
    }

    private static @Nullable CsvHeader headerWith(InputFile input, List<String> columns) throws IOException {
        CsvHeader header = CsvHeader.find(input, columns);
        return header != null && columns.stream().allMatch(column -> header.position(column) >= 0) ? header : null;
    }

    private List<PlannedCable> cables() {
        while (rows.next()) {
            // A power feed or a circuit has no device, and a cable may have been left with one end.
            if (IntStream.range(0, RACK_A).anyMatch(column -> rows.cell(column).isEmpty())
                    || IntStream.rangeClosed(TYPE, TYPE + 2)
                            .anyMatch(column ->
                                    NOT_DATA.matcher(rows.cell(column)).matches())) {
                continue;
            }
            String label =
                    rows.cell(LABEL).isEmpty() && !rows.cell(ID).isEmpty() ? "#" + rows.cell(ID) : rows.cell(LABEL);
            boolean connected = rows.cell(STATUS).isEmpty() || rows.cell(STATUS).equalsIgnoreCase("connected");
            add(ends(0, RACK_A), ends(2, RACK_A + 1), label, connected);
        }
        return done();
    }

    /** None where the end is on several devices, since the export does not say which port is on which. */
    private List<PlannedCable.End> ends(int device, int rack) {
        List<String> devices = split(rows.name(device));
        return devices.size() > 1
                ? List.of()
                : split(rows.name(device + 1)).stream()
                        .map(port -> end(rows.name(device), port, rows.cell(rack)))
                        .toList();
    }

    /** NetBox has traced these through any patch panels. */
    private List<PlannedCable> connections() {
        while (rows.next()) {
            List<PlannedCable.End> far = split(rows.cell(2)).stream()
                    .map(end -> end.split(" > ", 2))
                    .filter(parts -> parts.length == 2)
                    .map(parts -> end(parts[0], parts[1], ""))
                    .toList();
            if (!far.isEmpty()) {
                boolean oneDevice = far.stream()
                                .map(end -> end.endpoint().device())
                                .distinct()
                                .count()
                        == 1;
                add(
                        List.of(end(rows.name(0), rows.name(1), "")),
                        oneDevice ? far : List.of(),
                        "",
                        !rows.cell(3).equalsIgnoreCase("false"));
            }
        }
        return done();
    }

    /** The ports of a cable with several at an end are each held only to the far device. */
    private void add(List<PlannedCable.End> a, List<PlannedCable.End> b, String label, boolean connected) {
        PlannedCable.Listing listing = connected ? PlannedCable.Listing.INVENTORY : PlannedCable.Listing.OPTIONAL;
        if (a.isEmpty() || b.isEmpty()) {
            unpairedLines.add(rows.line());
        } else if (a.size() == 1 && b.size() == 1) {
            cables.add(new PlannedCable(a.get(0), b.get(0), 0, label, listing));
        } else {
            a.forEach(end -> cables.add(new PlannedCable(end, anyPort(b.get(0)), 0, label, listing)));
            b.forEach(end -> cables.add(new PlannedCable(end, anyPort(a.get(0)), 0, label, listing)));
        }
    }

    private List<PlannedCable> done() {
        if (!unpairedLines.isEmpty()) {
            warnings.accept(rows.header().file() + ": cables left out for having an end on several devices: "
                    + unpairedLines.size() + ", such as on line " + unpairedLines.get(0));
        }
        return cables;
    }

    private static PlannedCable.End anyPort(PlannedCable.End end) {
        return new PlannedCable.End(new Endpoint(end.endpoint().device(), ""), "", end.rack());
    }

    /** A device's second name is its asset tag, and a port's is its label. */
    private static PlannedCable.End end(String device, String port, String rack) {
        Matcher tagged = WITH_SECOND_NAME.matcher(device);
        Matcher labelled = WITH_SECOND_NAME.matcher(port);
        boolean hasLabel = labelled.matches();
        return new PlannedCable.End(
                new Endpoint(tagged.matches() ? tagged.group(1) : device, hasLabel ? labelled.group(1) : port),
                hasLabel ? labelled.group(2) : "",
                rack);
    }

    private static List<String> split(String cell) {
        return COMMA_OUTSIDE_BRACKETS
                .splitAsStream(cell)
                .filter(part -> !part.isEmpty())
                .toList();
    }
}
