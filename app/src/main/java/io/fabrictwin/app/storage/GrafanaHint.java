package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.embedded.DataDirectory;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells a person how to point a Grafana at the store. It names the file of a password, never the password. */
public final class GrafanaHint {
    public static final String IMAGE = "grafana/grafana:13.3.1";

    private static final String PLUGIN = "grafana-clickhouse-datasource@4.20.0";

    private GrafanaHint() {}

    /** Writes the environment that the command in these lines reads. */
    public static List<String> lines(OpenStore store, DataDirectory directory) {
        StoreSettings reader = store.readerSettings();
        if (!store.isEmbedded()) {
            return List.of(
                    "Grafana: give it a read-only user of " + reader.url() + ", as docs/how-to/grafana.md describes");
        }
        Path file = directory.folder("secrets").resolve("grafana.env");
        StringBuilder variables = new StringBuilder("GF_SERVER_HTTP_ADDR=127.0.0.1\n");
        environment(reader).forEach((name, value) -> variables.append(name + "=" + value + "\n"));
        try {
            DataDirectory.writePrivately(file, variables.toString());
        } catch (IOException e) {
            throw directory.unusable(e);
        }
        return List.of(
                "Grafana: run this, then open http://127.0.0.1:3000 (docs/how-to/grafana.md has other ways)",
                "  docker run --rm --network host --env-file " + shellWord(file) + " \\",
                "    -v " + shellWord(provisioningFolder()) + ":/etc/grafana/provisioning:ro " + IMAGE);
    }

    /** The variables that Grafana and the shipped provisioning read. */
    public static Map<String, String> environment(StoreSettings reader) {
        return new TreeMap<>(Map.of(
                "GF_PLUGINS_PREINSTALL_SYNC", PLUGIN,
                "CLICKHOUSE_HOST", reader.url().getHost(),
                "CLICKHOUSE_PORT", Integer.toString(reader.url().getPort()),
                "CLICKHOUSE_SECURE", Boolean.toString(reader.url().getScheme().equals("https")),
                "CLICKHOUSE_DATABASE", reader.database(),
                "CLICKHOUSE_USER", reader.username(),
                "CLICKHOUSE_PASSWORD", reader.password().reveal()));
    }

    /** The {@code grafana} folder of the clone or the archive that this runs from. */
    public static Path provisioningFolder() {
        for (Path folder = Path.of(URI.create(GrafanaHint.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()));
                folder != null;
                folder = folder.getParent()) {
            if (Files.isDirectory(folder.resolve("grafana/datasources"))) {
                return folder.resolve("grafana");
            }
        }
        return Path.of("grafana").toAbsolutePath();
    }

    private static String shellWord(Path path) {
        String text = path.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
