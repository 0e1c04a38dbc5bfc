package io.fabrictwin.app.console;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files of the web application, which the module {@code console} builds. All come from the class path, so it works with no network. */
final class Assets {
    /** The application tells these apart by itself, so one page serves them all. */
    private static final List<String> PAGES = List.of(
            "/",
            "/devices",
            "/device",
            "/link",
            "/port",
            "/voq",
            "/host",
            "/part",
            "/jobs",
            "/job",
            "/incidents",
            "/incidents/{id}",
            "/cables",
            "/targets",
            "/what-if",
            "/maintenance");

    private static final Map<String, String> TYPES = Map.of(
            "console.js", "text/javascript; charset=utf-8",
            "console.css", "text/css; charset=utf-8",
            "inter.woff2", "font/woff2",
            "licences.txt", "text/plain; charset=utf-8");

    private static final Asset NOT_BUILT = new Asset(
            "text/plain; charset=utf-8",
            ByteString.copyFromUtf8("This build has no web console. Build it with 'mvn package', which needs npm.\n"));

    record Asset(String type, ByteString bytes) {}

    private Assets() {}

    /** By the path that serves each. */
    static Map<String, Asset> load() {
        Map<String, Asset> assets = new HashMap<>();
        Asset page = read("web/index.html", "text/html; charset=utf-8");
        PAGES.forEach(path -> assets.put(path, page));
        TYPES.forEach((file, type) -> assets.put("/" + file, read("web/" + file, type)));
        assets.put("/api/v1/openapi.yaml", read("openapi.yaml", "application/yaml; charset=utf-8"));
        return assets;
    }

    private static Asset read(String resource, String type) {
        try (InputStream in = Assets.class.getResourceAsStream("/console/" + resource)) {
            return in == null ? NOT_BUILT : new Asset(type, ByteString.readFrom(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
