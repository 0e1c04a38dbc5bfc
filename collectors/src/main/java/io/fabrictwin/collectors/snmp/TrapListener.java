package io.fabrictwin.collectors.snmp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.snmp4j.MessageDispatcher;
import org.snmp4j.TransportMapping;
import org.snmp4j.TransportStateReference;
import org.snmp4j.smi.Address;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.transport.DefaultUdpTransportMapping;
import org.snmp4j.transport.TransportListener;

/**
 * A collector's sockets for traps and informs. A datagram goes, unread, to each target at its source address, since only
 * the target has the keys. Thread-safe.
 */
final class TrapListener implements AutoCloseable, TransportListener {
    private record Subscriber(InetAddress source, MessageDispatcher dispatcher) {}

    private final Map<InetSocketAddress, DefaultUdpTransportMapping> sockets = new HashMap<>();
    private final Map<LinkNotifications, Subscriber> subscribers = new ConcurrentHashMap<>();
    private boolean closed;

    /** Replaces an earlier subscription, and with it what was known of the box's v3 engine. */
    synchronized void subscribe(InetSocketAddress listen, InetAddress source, LinkNotifications target)
            throws IOException {
        if (listen.isUnresolved()) {
            throw new UnknownHostException("the name does not resolve");
        }
        if (!closed && !sockets.containsKey(listen)) {
            var socket = new DefaultUdpTransportMapping(new UdpAddress(listen.getAddress(), listen.getPort()), false);
            socket.addTransportListener(this);
            socket.listen();
            sockets.put(listen, socket);
        }
        subscribers.put(target, new Subscriber(source, target.newDispatcher()));
    }

    void unsubscribe(LinkNotifications target) {
        subscribers.remove(target);
    }

    @Override
    public <A extends Address> void processMessage(
            TransportMapping<? super A> socket, A from, ByteBuffer datagram, TransportStateReference state) {
        for (Subscriber subscriber : subscribers.values()) {
            if (from instanceof UdpAddress udp && subscriber.source().equals(udp.getInetAddress())) {
                subscriber.dispatcher().processMessage(socket, from, datagram.duplicate(), state);
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        for (DefaultUdpTransportMapping socket : sockets.values()) {
            socket.close();
        }
    }
}
