package io.fabrictwin.collectors.importers;

import io.fabrictwin.collectors.gnmi.decode.RecordingMapper;
import io.fabrictwin.schemas.input.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Names devices as their neighbours do. Tools name a device by the address that they dialled: a usual gNMI port is taken
 * off it, and a bare IP address gives way to the hostname where the device has told that before it is first named.
 */
final class DeviceNames {
    private static final int MAX_CHARS = 253;
    private static final Pattern USUAL_PORT = Pattern.compile(":(57400|9339|6030|50051|50052|8080|32767|57777)$");
    private static final Pattern IP_ADDRESS = Pattern.compile("(localhost|[\\d.]+|\\[[\\da-fA-F:.]+])(:\\d+)?");

    private final Map<String, String> bySource = new HashMap<>();
    private final Set<String> taken = new HashSet<>();

    void learn(Message message) {
        String source = message.source();
        if (mayYetTell(source) && !message.hostname().isBlank()) {
            name(source, message.hostname());
        }
    }

    /** Whether the source is a bare address that has not been given a name. */
    boolean mayYetTell(String source) {
        return !bySource.containsKey(source)
                && bySource.size() < RecordingMapper.MAX_BOXES
                && IP_ADDRESS.matcher(source).matches();
    }

    String of(String source) {
        String known = bySource.get(source);
        return known != null ? known : name(source, USUAL_PORT.matcher(source).replaceFirst(""));
    }

    private String name(String source, String wanted) {
        String name = fit(wanted);
        if (bySource.size() < RecordingMapper.MAX_BOXES) {
            name = name.isEmpty() || !taken.add(name) ? fit(source) : name;
            bySource.put(source, name);
        }
        return name;
    }

    /** A bar parts a device from its link. */
    private static String fit(String name) {
        return Text.printable(name.substring(0, Math.min(name.length(), MAX_CHARS)))
                .replace('|', '_');
    }
}
