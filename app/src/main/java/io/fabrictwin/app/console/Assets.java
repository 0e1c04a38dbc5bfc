package io.fabrictwin.app.console;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The files of the page. All come from the class path, so it works with no network. */
final class Assets {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final String SCRIPT = "text/javascript";
    private static final String STYLE = "text/css";

    record Asset(String type, ByteString bytes) {}

    private Assets() {}

    /** By the path that serves each. */
    static Map<String, Asset> load() {
        Map<String, Asset> assets = new HashMap<>();
        assets.put("/", read("/console/index.html", "text/html"));
        assets.put("/console.css", read("/console/console.css", STYLE));
        assets.put("/uplot.css", read(UPLOT + "uPlot.min.css", STYLE));
        assets.put("/uplot.js", read(UPLOT + "uPlot.iife.min.js", SCRIPT));
        assets.put("/api/v1/openapi.yaml", read("/console/openapi.yaml", "application/yaml"));
        for (String script : List.of("api", "console", "format", "incidents", "latency", "matrix", "what-if")) {
            assets.put("/" + script + ".js", read("/console/" + script + ".js", SCRIPT));
        }
        return assets;
    }

    private static Asset read(String resource, String type) {
        try (InputStream in = Objects.requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
            return new Asset(type + "; charset=utf-8", ByteString.readFrom(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
