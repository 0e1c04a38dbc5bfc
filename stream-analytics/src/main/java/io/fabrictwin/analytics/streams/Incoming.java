package io.fabrictwin.analytics.streams;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.analytics.kafka.Flow;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.telemetry.TelemetryRecord;
import java.io.IOException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * What must be known of a telemetry record to route it. A frame's body is left for the stage to decode.
 *
 * @param tick null for any other record
 */
record Incoming(Flow flow, @Nullable Tick tick) {

    static Incoming peek(byte[] value, Headers headers) {
        String fabric = "";
        String run = "";
        boolean isTick = false;
        try {
            CodedInputStream in = CodedInputStream.newInstance(value);
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                int field = WireFormat.getTagFieldNumber(tag);
                isTick |= field == TelemetryRecord.TICK_FIELD_NUMBER;
                if (field == TelemetryRecord.FABRIC_FIELD_NUMBER) {
                    fabric = in.readStringRequireUtf8();
                } else if (field == TelemetryRecord.RUN_FIELD_NUMBER) {
                    run = in.readStringRequireUtf8();
                } else {
                    in.skipField(tag);
                }
            }
        } catch (IOException e) {
            throw new BadInputException("damaged telemetry record: " + e.getMessage(), e);
        }
        Flow flow = new Flow(new Scope(fabric, run), Envelopes.attempt(headers));
        return new Incoming(
                flow, isTick && TelemetryCodec.decode(value).telemetry() instanceof Tick tick ? tick : null);
    }
}
