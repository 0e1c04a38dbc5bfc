package io.fabrictwin.collectors.slurm;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.CsvTable;
import io.fabrictwin.schemas.input.Text;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Which fabric ports each host is cabled to: CSV with the columns {@code host,device,port}, a row for each rail. */
public record HostMap(Map<Endpoint, String> hostByPort) {

    public static HostMap read(Path file) {
        Map<Endpoint, String> hostByPort = new LinkedHashMap<>();
        for (CsvTable.Row row : CsvTable.read(file, List.of("host", "device", "port"))) {
            String host = row.required("host");
            if (!host.matches("[\\w.-]{1,255}")) {
                throw row.error(Text.quote(host) + " is not one host's name; give each host and rail a row of its own");
            }
            Endpoint port = new Endpoint(row.required("device"), row.required("port"));
            String earlier = hostByPort.putIfAbsent(port, host);
            if (earlier != null && !earlier.equals(host)) {
                throw row.error(Text.quote(port.toString()) + " is already given to " + Text.quote(earlier));
            }
        }
        if (hostByPort.isEmpty()) {
            throw new BadInputException(file + ": lists no host");
        }
        return new HostMap(hostByPort);
    }
}
