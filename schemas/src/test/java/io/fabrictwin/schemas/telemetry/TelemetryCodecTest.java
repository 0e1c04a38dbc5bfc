package io.fabrictwin.schemas.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TelemetryCodecTest {
    private static final Scope SCOPE = new Scope("hall-2", "import-1");
    private static final Frame FRAME = new FrameBuilder("ncp-0")
            .put(Kind.DEVICE, "", 90, Metric.ROLE, "leaf")
            .put(Kind.PORT, "eth-0", 90, Metric.IN_BYTES, -1L)
            .put(Kind.PORT, "eth-1", 80, Metric.UP, 1)
            .put(Kind.PORT, "eth-0", 95, Metric.IN_BYTES, 7)
            .build("c", 100);

    @Test
    void aFrameKeepsItsScopeItsTimesAndItsUnsignedValues() {
        TelemetryCodec.Scoped decoded = TelemetryCodec.decode(TelemetryCodec.encode(SCOPE, FRAME));

        assertThat(decoded).isEqualTo(new TelemetryCodec.Scoped(SCOPE, FRAME));
        Readings ports = ((Frame) decoded.telemetry()).readings(Kind.PORT);
        assertThat(ports.rows()).isEqualTo(3);
        assertThat(ports.format(0, Metric.IN_BYTES)).isEqualTo("18446744073709551615");
        assertThat(ports.has(1, Metric.IN_BYTES)).isFalse();
        assertThat(ports.timeNs(2)).isEqualTo(95);
    }

    @Test
    void aNewerVersionIsRefusedByName() {
        byte[] newer = TelemetryCodec.toMessage(SCOPE, FRAME, NumberCoding.NONE).toBuilder()
                .setVersion(2)
                .build()
                .toByteArray();

        assertThatThrownBy(() -> TelemetryCodec.decode(newer)).hasMessageContaining("format version 2");
    }

    @Test
    void damagedBytesFailOnlyAsBadInput() {
        byte[] bytes = TelemetryCodec.encode(SCOPE, FRAME);
        for (int bit = 0; bit < 8 * bytes.length; bit++) {
            byte[] damaged = bytes.clone();
            damaged[bit / 8] ^= (byte) (1 << (bit % 8));
            assertThat(catchThrowable(() -> TelemetryCodec.decode(damaged)))
                    .matches(thrown -> thrown == null || thrown instanceof BadInputException);
        }
    }

    @Test
    void storedIdsNeverMove() {
        assertThat(Metric.ALL.stream().map(Metric::label).collect(Collectors.joining(" ")))
                .startsWith("role uptime_s peer up isolated speed_bps in_bytes out_bytes in_cells out_cells"
                        + " pfc_in_frames pfc_out_frames flaps crc_errors fec_corrected fec_uncorrected depth_bytes"
                        + " peak_bytes dropped_bytes watchdog_deletes credit_bytes dropped_packets status_lag_s");
        assertThat(Arrays.toString(Kind.values())).startsWith("[DEVICE, PORT, LINK, VOQ");
        assertThat(Arrays.toString(Tick.Type.values())).startsWith("[REGULAR, END, TIMEOUT");
        assertThat(Arrays.toString(TargetStatus.State.values()))
                .startsWith("[DISCONNECTED, CONNECTED, SYNCED, REMOVED");
    }
}
