package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.snmp.MessageCodec.Message;
import io.fabrictwin.schemas.input.Secret;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.snmp4j.PDU;
import org.snmp4j.PDUv1;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.smi.Variable;

/**
 * A collector's sockets for traps. A datagram goes, unread, to the inbox of each target at its source address, since only
 * the target's session has the keys. Where an inbox is full, the datagram is dropped. Thread-safe.
 */
final class TrapListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TrapListener.class);
    private static final int MAX_TRAP_BYTES = 8192;

    private final Map<Address, DatagramSocket> sockets = new HashMap<>();
    private final Map<ArrayBlockingQueue<byte[]>, InetAddress> inboxes = new ConcurrentHashMap<>();
    private boolean closed;

    /** Whether a message says that a link went down or came up, with the right community or keys. */
    static boolean isLinkTrap(Message message, SnmpSettings settings) {
        Secret community =
                settings.trapCommunity() == null && settings.credentials() instanceof Credentials.Community own
                        ? own.community()
                        : settings.trapCommunity();
        if (!message.authentic() && (community == null || !community.equals(message.community()))) {
            return false;
        }
        PDU pdu = message.pdu();
        if (pdu instanceof PDUv1 v1) {
            return pdu.getType() == PDU.V1TRAP
                    && (v1.getGenericTrap() == PDUv1.LINKDOWN || v1.getGenericTrap() == PDUv1.LINKUP);
        }
        Variable trap = pdu.getVariable(SnmpConstants.snmpTrapOID);
        return SnmpConstants.linkDown.equals(trap) || SnmpConstants.linkUp.equals(trap);
    }

    synchronized void subscribe(Address listen, InetAddress source, ArrayBlockingQueue<byte[]> inbox)
            throws SocketException {
        if (!closed && !sockets.containsKey(listen)) {
            DatagramSocket socket = new DatagramSocket(new InetSocketAddress(listen.host(), listen.port()));
            sockets.put(listen, socket);
            Thread thread = new Thread(() -> receive(socket), "snmp-traps");
            thread.setDaemon(true);
            thread.start();
        }
        inboxes.put(inbox, source);
    }

    void unsubscribe(ArrayBlockingQueue<byte[]> inbox) {
        inboxes.remove(inbox);
    }

    private void receive(DatagramSocket socket) {
        byte[] buffer = new byte[MAX_TRAP_BYTES];
        while (!socket.isClosed()) {
            DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
            try {
                socket.receive(packet);
            } catch (IOException e) {
                LOG.debug("no trap received: {}", e.getMessage());
                continue;
            }
            inboxes.forEach((inbox, source) -> {
                if (source.equals(packet.getAddress())) {
                    inbox.offer(Arrays.copyOf(buffer, packet.getLength()));
                }
            });
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        sockets.values().forEach(DatagramSocket::close);
    }
}
