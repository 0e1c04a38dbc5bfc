package io.fabrictwin.app.metrics;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The OpenTelemetry SDK, set by the standard {@code OTEL_} variables. Without any, nothing is measured or sent. */
public final class Observability implements AutoCloseable {
    private final @Nullable OpenTelemetrySdk sdk;

    private Observability(@Nullable OpenTelemetrySdk sdk) {
        this.sdk = sdk;
    }

    /** Call it once in a process, before the parts that trace are started. */
    public static Observability install() {
        Map<String, String> environment = System.getenv();
        if (environment.keySet().stream().noneMatch(name -> name.matches("OTEL_(\\w+_EXPORTER|EXPORTER_\\w+)"))) {
            return new Observability(null);
        }
        try {
            return new Observability(AutoConfiguredOpenTelemetrySdk.builder()
                    .addPropertiesSupplier(() -> defaults(environment))
                    .disableShutdownHook()
                    .setResultAsGlobal()
                    .build()
                    .getOpenTelemetrySdk());
        } catch (ConfigurationException e) {
            if (e.getCause() instanceof UncheckedIOException busy) {
                throw new UnavailableException(
                        "the metrics cannot be served (" + busy.getMessage()
                                + "): set another OTEL_EXPORTER_PROMETHEUS_PORT",
                        e);
            }
            throw new BadInputException("an OTEL_ variable is wrong: " + e.getMessage(), e);
        }
    }

    /** The SDK would send everything to a local collector and listen on every address. Here that must be asked for. */
    private static Map<String, String> defaults(Map<String, String> environment) {
        return Map.of(
                "otel.service.name",
                        environment.getOrDefault("OTEL_RESOURCE_ATTRIBUTES", "").contains("service.name=")
                                ? ""
                                : "fabric-twin",
                "otel.metrics.exporter", exporter(environment, "METRICS"),
                "otel.traces.exporter", exporter(environment, "TRACES"),
                "otel.logs.exporter", "none",
                "otel.exporter.otlp.protocol", "http/protobuf",
                "otel.exporter.prometheus.host", "127.0.0.1",
                "otel.traces.sampler", "parentbased_traceidratio",
                "otel.traces.sampler.arg", "0.01");
    }

    private static String exporter(Map<String, String> environment, String signal) {
        return environment.containsKey("OTEL_EXPORTER_OTLP_ENDPOINT")
                        || environment.containsKey("OTEL_EXPORTER_OTLP_" + signal + "_ENDPOINT")
                ? "otlp"
                : "none";
    }

    public Meter meter() {
        return (sdk == null ? OpenTelemetry.noop() : sdk).getMeter("io.fabrictwin");
    }

    /** Sends what is still held. */
    @Override
    public void close() {
        if (sdk != null) {
            sdk.close();
        }
    }
}
