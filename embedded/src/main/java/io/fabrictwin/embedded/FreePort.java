package io.fabrictwin.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** A loopback port that was free a moment ago. It lies below those that the system gives out, so no connection takes it meanwhile. */
public final class FreePort {
    private FreePort() {}

    public static int find() {
        return ThreadLocalRandom.current()
                .ints(15_000, 30_000)
                .filter(FreePort::isFree)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
