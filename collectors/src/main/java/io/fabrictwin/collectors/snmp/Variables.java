package io.fabrictwin.collectors.snmp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.Counter64;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.UnsignedInteger32;
import org.snmp4j.smi.Variable;

/** Reads SNMP values without trusting their types. */
final class Variables {
    private static final int MAX_TEXT_BYTES = 255;
    private static final int MAC_BYTES = 6;
    private static final int MAX_ADDRESS_BYTES = 17;

    private Variables() {}

    /** An unsigned number, or null for anything else. */
    static @Nullable Long number(@Nullable Variable value) {
        if (value instanceof Counter64
                || value instanceof UnsignedInteger32
                || (value instanceof Integer32 && value.toLong() >= 0)) {
            return value.toLong();
        }
        return null;
    }

    /** Empty for anything but a string. Some agents send the NUL that ends a C string. */
    static String text(@Nullable Variable value) {
        return value instanceof OctetString octets
                ? new String(octets.getValue(), 0, Math.min(octets.length(), MAX_TEXT_BYTES), UTF_8).trim()
                : "";
    }

    /** An address in hexadecimal pairs. Some agents send it as text already, and some have none. */
    static String address(@Nullable Variable value) {
        return value instanceof OctetString octets && (octets.length() == MAC_BYTES || !octets.isPrintable())
                ? HexFormat.ofDelimiter(":")
                        .formatHex(octets.getValue(), 0, Math.min(octets.length(), MAX_ADDRESS_BYTES))
                : text(value);
    }
}
