package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.Layout;
import java.net.InetAddress;

/** Where and how a fabric is served. Box {@code i} listens at each port plus {@code i}; 0 takes free ports. */
public record ServeOptions(InetAddress address, int gnmiPort, int snmpPort, Dialect dialect, Layout layout) {
    public static final ServeOptions LOOPBACK = loopback(Dialect.NATIVE, Layout.ONE_CHIP_PER_BOX);

    public static ServeOptions loopback(Dialect dialect, Layout layout) {
        return new ServeOptions(InetAddress.getLoopbackAddress(), 0, 0, dialect, layout);
    }
}
