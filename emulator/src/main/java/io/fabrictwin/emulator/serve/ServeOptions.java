package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.Dialect;
import java.net.InetAddress;

/** Where and how a fabric is served. Device {@code i} listens at each port plus {@code i}; 0 takes free ports. */
public record ServeOptions(InetAddress address, int gnmiPort, int snmpPort, Dialect dialect) {
    public static final ServeOptions LOOPBACK =
            new ServeOptions(InetAddress.getLoopbackAddress(), 0, 0, Dialect.NATIVE);

    public ServeOptions speaking(Dialect newDialect) {
        return new ServeOptions(address, gnmiPort, snmpPort, newDialect);
    }
}
