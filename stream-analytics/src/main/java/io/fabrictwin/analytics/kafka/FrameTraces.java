package io.fabrictwin.analytics.kafka;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Follows a sampled frame from its collector to the store, by a W3C header on its record. Thread-safe. */
public final class FrameTraces {
    private static final String PARENT = "traceparent";
    private static final TextMapGetter<Headers> READER = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Headers headers) {
            return List.of(PARENT);
        }

        @Override
        public @Nullable String get(@Nullable Headers headers, String key) {
            Header header = headers == null ? null : headers.lastHeader(key);
            return header == null || header.value() == null
                    ? null
                    : new String(header.value(), StandardCharsets.US_ASCII);
        }
    };

    private final Tracer tracer = GlobalOpenTelemetry.getOrNoop().getTracer("io.fabrictwin");

    /** Starts a frame's trace, and writes it into the headers if it is sampled. */
    Span begin(String fabric, String device, int values, Headers headers) {
        Span span = tracer.spanBuilder("collect")
                .setNoParent()
                .setSpanKind(SpanKind.PRODUCER)
                .startSpan();
        if (span.getSpanContext().isSampled()) {
            span.setAttribute("fabric", fabric).setAttribute("device", device).setAttribute("values", (long) values);
            W3CTraceContextPropagator.getInstance()
                    .inject(
                            Context.root().with(span),
                            headers,
                            (unused, key, value) -> headers.add(key, value.getBytes(StandardCharsets.US_ASCII)));
        }
        return span;
    }

    /** Starts a span in the record's trace. Where it has none, the span does nothing. */
    public Span follow(String name, Headers headers) {
        if (headers.lastHeader(PARENT) == null) {
            return Span.getInvalid();
        }
        Context parent = W3CTraceContextPropagator.getInstance().extract(Context.root(), headers, READER);
        return tracer.spanBuilder(name)
                .setParent(parent)
                .setSpanKind(SpanKind.CONSUMER)
                .startSpan();
    }
}
