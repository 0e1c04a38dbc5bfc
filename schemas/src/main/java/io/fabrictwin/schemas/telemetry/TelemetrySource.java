package io.fabrictwin.schemas.telemetry;

import io.fabrictwin.schemas.fabric.FabricSettings;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A finite stream of telemetry, such as a file or a range of the store, read in bounded memory. It begins with a
 * {@link Tick} and, unless it is empty, ends with one of type {@code END}.
 */
public interface TelemetrySource extends Closeable {

    /**
     * Returns null at the end.
     *
     * @throws io.fabrictwin.schemas.input.BadInputException where the input is broken or cut short
     */
    @Nullable
    Telemetry next() throws IOException;

    /** The settings that the source carries with it, as a recording does. A config overrides those that it sets. */
    default @Nullable FabricSettings settings() {
        return null;
    }

    /** The host behind each port, a port being {@code device|name}, as the recorded twin was told. */
    default Map<String, String> hostByPort() {
        return Map.of();
    }

    /** How much has been read, from 0 to 1, or NaN where that is not known. */
    default double progress() {
        return Double.NaN;
    }

    /** What a user should know about the input, such as unknown metrics. Complete once the stream has ended. */
    default List<String> warnings() {
        return List.of();
    }
}
