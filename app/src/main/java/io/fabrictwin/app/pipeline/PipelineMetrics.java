package io.fabrictwin.app.pipeline;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.sink.StoreSink;
import io.fabrictwin.analytics.streams.TwinStreams;
import io.fabrictwin.operations.alerts.Alerter;
import io.fabrictwin.schemas.input.UnavailableException;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.Meter;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pipeline's own rates, drops and lag as metrics. A role that does not run here has no series. */
final class PipelineMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineMetrics.class);
    private static final String PREFIX = "fabric_twin.";
    private static final AttributeKey<String> READER = AttributeKey.stringKey("reader");

    private PipelineMetrics() {}

    static void register(Meter meter, Supplier<Pipeline.Counts> counts) {
        Supplier<Optional<TelemetryPublisher.Counts>> publisher =
                () -> Optional.ofNullable(counts.get().publisher());
        Supplier<Optional<TwinStreams.Counts>> twin =
                () -> Optional.ofNullable(counts.get().twin());
        Supplier<Optional<StoreSink.Counts>> sink =
                () -> Optional.ofNullable(counts.get().sink());
        counter(
                meter,
                "collector.values",
                "Readings that Kafka has taken",
                () -> publisher.get().map(TelemetryPublisher.Counts::sentValues));
        counter(
                meter,
                "collector.dropped_frames",
                "Frames dropped for want of buffer",
                () -> publisher.get().map(TelemetryPublisher.Counts::droppedFrames));
        counter(
                meter,
                "twin.records",
                "Records that the twin has worked",
                () -> twin.get().map(TwinStreams.Counts::records));
        counter(
                meter,
                "twin.dead_letters",
                "Records that the twin could not decode",
                () -> twin.get().map(TwinStreams.Counts::deadLetters));
        counter(meter, "sink.values", "Readings stored", () -> sink.get().map(StoreSink.Counts::values));
        counter(
                meter,
                "sink.failed_inserts",
                "Inserts that had to be retried",
                () -> sink.get().map(StoreSink.Counts::failedInserts));
        counter(
                meter,
                "sink.dead_letters",
                "Records that the sink could not decode",
                () -> sink.get().map(StoreSink.Counts::deadLetters));
        meter.gaugeBuilder(PREFIX + "collector.buffered")
                .setUnit("By")
                .setDescription("What waits in the collector for Kafka")
                .buildWithCallback(
                        gauge -> publisher.get().ifPresent(now -> gauge.record((double) now.bufferedBytes())));
        meter.gaugeBuilder(PREFIX + "sink.result_delay")
                .setUnit("s")
                .setDescription("From the end of the newest window to its insert")
                .buildWithCallback(gauge -> sink.get()
                        .filter(now -> now.resultDelayNs() > 0)
                        .ifPresent(now -> gauge.record(now.resultDelayNs() / 1e9)));
    }

    static void registerLag(Meter meter, Backlog backlog) {
        meter.gaugeBuilder(PREFIX + "lag")
                .setDescription("Kafka offsets not yet worked through")
                .ofLongs()
                .buildWithCallback(gauge -> {
                    try {
                        Backlog.Lag lag = backlog.lag();
                        gauge.record(lag.twinRecords(), Attributes.of(READER, "twin"));
                        gauge.record(lag.sinkRecords(), Attributes.of(READER, "sink"));
                    } catch (UnavailableException e) {
                        LOG.debug("the lag is not known: {}", e.getMessage());
                    }
                });
    }

    static void registerAlerts(Meter meter, Alerter alerter) {
        counter(
                meter,
                "alerts.failures",
                "Rounds of alerts that had to be retried",
                () -> Optional.of(alerter.failures()));
    }

    private static void counter(Meter meter, String name, String description, Supplier<Optional<Long>> total) {
        meter.counterBuilder(PREFIX + name)
                .setDescription(description)
                .buildWithCallback(counter -> total.get().ifPresent(counter::record));
    }
}
