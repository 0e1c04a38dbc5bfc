package io.fabrictwin.formats.hosts;

import io.fabrictwin.formats.csv.CsvRows;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Which fabric ports each host is cabled to: CSV with the columns {@code host,device,port}, a row for each rail.
 *
 * @param nicByPort from the column {@code nic}, where it is filled: the NIC's names, with spaces between them
 */
public record HostMap(Map<Endpoint, String> hostByPort, Map<Endpoint, String> nicByPort) {
    private static final Pattern HOST = Pattern.compile("[\\w.-]{1,255}");

    public static HostMap read(Path file) {
        Map<Endpoint, String> hostByPort = new LinkedHashMap<>();
        Map<Endpoint, String> nicByPort = new LinkedHashMap<>();
        try (InputFile input = InputFile.open(file, CsvRows.MAX_SMALL_TABLE_MIB)) {
            CsvRows rows = CsvRows.open(input, List.of("host", "device", "port"), List.of("nic"));
            while (rows.next()) {
                String host = rows.name(0);
                if (!HOST.matcher(host).matches()) {
                    throw rows.error(
                            Text.quote(host) + " is not one host's name; give each host and rail a row of its own");
                }
                Endpoint port = new Endpoint(rows.name(1), rows.name(2));
                String earlier = hostByPort.putIfAbsent(port, host);
                if (earlier != null && !earlier.equals(host)) {
                    throw rows.error(Text.quote(port.toString()) + " is already given to " + Text.quote(earlier));
                }
                if (!rows.cell(3).isBlank()) {
                    nicByPort.put(port, rows.name(3));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (hostByPort.isEmpty()) {
            throw new BadInputException(file + ": lists no host");
        }
        return new HostMap(hostByPort, nicByPort);
    }
}
