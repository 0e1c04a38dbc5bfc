package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A record of the telemetry topic, decoded. It holds either telemetry or an envelope.
 *
 * @param loggedMs when Kafka logged it
 * @param aheadNs how far its collector's clock was ahead of Kafka's, where it was timed by Kafka's for that; otherwise 0
 */
public record TelemetryEntry(
        RunKey run, @Nullable Telemetry telemetry, @Nullable Envelope envelope, long loggedMs, long aheadNs) {
    /** Nothing can be logged before it happened. Clocks that differ by less than this are left alone. */
    private static final long MOST_AHEAD_NS = 30_000_000_000L;

    private static final Pattern NAME = Pattern.compile("[^/\\p{Cntrl}]{1,200}");

    /** Throws {@link BadInputException} for a record that cannot be used. */
    public static TelemetryEntry decode(byte @Nullable [] value, Headers headers, long loggedMs) {
        if (Envelopes.isEnvelope(headers)) {
            Envelope envelope = Envelopes.parse(value);
            return new TelemetryEntry(checked(Envelopes.runOf(envelope)), null, envelope, loggedMs, 0);
        }
        TelemetryCodec.Scoped decoded = TelemetryCodec.decode(value == null ? new byte[0] : value);
        RunKey run = checked(new RunKey(decoded.scope(), Envelopes.attempt(headers)));
        long loggedNs = TimeUnit.MILLISECONDS.toNanos(loggedMs);
        long aheadNs = decoded.telemetry().arrivalNs() - loggedNs;
        return run.isLive() && aheadNs > MOST_AHEAD_NS
                ? new TelemetryEntry(run, arrivedAt(decoded.telemetry(), loggedNs), null, loggedMs, aheadNs)
                : new TelemetryEntry(run, decoded.telemetry(), null, loggedMs, 0);
    }

    private static Telemetry arrivedAt(Telemetry record, long arrivalNs) {
        if (record instanceof Frame frame) {
            return frame.arrivedAt(frame.collector(), arrivalNs);
        }
        if (record instanceof Tick tick) {
            return new Tick(
                    tick.collector(),
                    arrivalNs - (tick.type() == Tick.Type.END ? 0 : arrivalNs % tick.windowNs()),
                    tick.windowNs(),
                    tick.type());
        }
        TargetStatus status = (TargetStatus) record;
        Long lastDataNs = status.lastDataNs();
        return new TargetStatus(
                status.collector(),
                arrivalNs,
                status.device(),
                status.protocol(),
                status.state(),
                lastDataNs == null ? null : (Long) Math.min(lastDataNs, arrivalNs),
                status.clockSkewNs(),
                status.counts(),
                status.lastError());
    }

    private static RunKey checked(RunKey run) {
        if (!isName(run.scope().fabric()) || !isName(run.scope().run()) || !(run.isLive() || isName(run.attempt()))) {
            throw new BadInputException("the record names no usable fabric and run");
        }
        return run;
    }

    private static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }
}
