package io.fabrictwin.formats.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RecordingTest {
    private static final long SECOND = 1_000_000_000L;
    private static final RecordingInfo INFO = new RecordingInfo(
            Scope.live("hall-2"), "a test", new FabricSettings(Transport.ECMP, 3600L, null, List.of()));

    private record Read(List<Telemetry> telemetry, List<String> warnings) {}

    @Property(tries = 40, seed = "11")
    void givesBackExactlyWhatWasWritten(@ForAll long seed) throws IOException {
        List<Telemetry> written = stream(seed);

        Read read = read(write(written, new ArrayList<>()));

        assertThat(read.telemetry()).isEqualTo(written);
        assertThat(read.warnings()).isEmpty();
    }

    @Test
    void describesItself() throws IOException {
        byte[] file = write(stream(1), new ArrayList<>());

        assertThat(RecordingReader.open("a.ftr", new ByteArrayInputStream(file), 0)
                        .info())
                .isEqualTo(INFO);
    }

    @Test
    void aFileCutAnywhereGivesUpItsWholeBlocksWithAWarning() throws IOException {
        List<Telemetry> written = stream(2);
        List<Integer> sizeAfterRecord = new ArrayList<>();
        byte[] file = write(written, sizeAfterRecord);

        for (int length = sizeAfterRecord.get(0); length < file.length; length += 7) {
            int cut = length;
            int whole =
                    (int) sizeAfterRecord.stream().filter(size -> size <= cut).count();

            Read read = read(Arrays.copyOf(file, cut));

            assertThat(read.telemetry().subList(0, whole)).isEqualTo(written.subList(0, whole));
            assertThat(read.telemetry()).last().matches(last -> ((Tick) last).type() == Tick.Type.END);
            assertThat(read.warnings()).singleElement().asString().startsWith("a.ftr: was cut short");
        }
    }

    @Test
    void aTailOfZerosIsACut() throws IOException {
        byte[] file = write(stream(3), new ArrayList<>());
        Arrays.fill(file, file.length / 2, file.length, (byte) 0);

        assertThat(read(file).warnings()).singleElement().asString().contains("cut short");
    }

    @Test
    void noChangedByteGoesUnnoticed() throws IOException {
        List<Integer> sizes = new ArrayList<>();
        byte[] file = write(stream(4), sizes);

        for (int at = 0; at < sizes.get(sizes.size() - 1); at += 5) {
            byte[] damaged = file.clone();
            damaged[at] ^= 0x10;
            assertThatThrownBy(() -> read(damaged))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageStartingWith("a.ftr: ");
        }
    }

    @Test
    void aNewerVersionIsRefusedByName() throws IOException {
        byte[] file = write(stream(5), new ArrayList<>());
        file[11] = 2;

        assertThatThrownBy(() -> read(file))
                .hasMessageContaining("format version 2")
                .hasMessageContaining("upgrade");
    }

    @Test
    void joinedFilesAreRefused() throws IOException {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.write(write(stream(6), new ArrayList<>()));
        joined.write(write(stream(7), new ArrayList<>()));

        assertThatThrownBy(() -> read(joined.toByteArray())).hasMessageContaining("goes on after its end");
    }

    private static List<Telemetry> stream(long seed) {
        Random random = new Random(seed);
        List<Telemetry> stream = new ArrayList<>();
        for (long now = 0; now < 5 * SECOND; now += SECOND) {
            stream.add(Tick.regular("c", now, SECOND));
            FrameBuilder frame = new FrameBuilder("ncp-" + random.nextInt(2));
            for (int value = 0; value < 30; value++) {
                Metric metric = Metric.of(Kind.LINK)
                        .get(random.nextInt(Metric.of(Kind.LINK).size()));
                String link = "fab-" + random.nextInt(10);
                long timeNs = now + random.nextInt(2);
                if (metric.type() == Metric.Type.TEXT) {
                    frame.put(Kind.LINK, link, timeNs, metric, "ncf-0|" + link);
                } else {
                    frame.put(Kind.LINK, link, timeNs, metric, random.nextLong() >>> random.nextInt(64));
                }
            }
            stream.add(frame.gone(Kind.VOQ, "ncp-1|eth-0|3").build("c", now + 5));
            stream.add(new TargetStatus(
                    "c",
                    now + 6,
                    "ncp-0",
                    "gnmi",
                    TargetStatus.State.SYNCED,
                    now,
                    null,
                    new TargetStatus.Counts(1, 2, 3, 4),
                    "late"));
        }
        stream.add(new Tick("c", 5 * SECOND, SECOND, Tick.Type.END));
        return stream;
    }

    private static byte[] write(List<Telemetry> stream, List<Integer> sizeAfterRecord) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (RecordingWriter writer = RecordingWriter.start(out, INFO)) {
            for (Telemetry telemetry : stream) {
                writer.write(telemetry);
                writer.flush();
                sizeAfterRecord.add(out.size());
            }
            writer.finish();
        }
        return out.toByteArray();
    }

    private static Read read(byte[] file) throws IOException {
        try (RecordingReader reader = RecordingReader.open("a.ftr", new ByteArrayInputStream(file), file.length)) {
            List<Telemetry> all = new ArrayList<>();
            for (Telemetry next = reader.next(); next != null; next = reader.next()) {
                all.add(next);
            }
            return new Read(all, reader.warnings());
        }
    }
}
