package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.snmp.MessageCodec.Message;
import io.fabrictwin.collectors.snmp.SnmpFailure.Cause;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.snmp4j.PDU;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.smi.VariableBinding;

/**
 * Asks one agent, one request at a time and at a bounded rate. Its socket is not connected, since some boxes answer from
 * another address. Only {@link #close} may be called from a second thread.
 */
final class AgentClient implements Closeable {
    private static final int MAX_DATAGRAM_BYTES = 65_535;

    private final SnmpSettings settings;
    private final InetSocketAddress agent;
    private final DatagramSocket socket;
    private final MessageCodec codec;
    private final byte[] buffer = new byte[MAX_DATAGRAM_BYTES];
    private long nextSendNs = System.nanoTime();
    private boolean answered;

    private AgentClient(SnmpSettings settings, InetSocketAddress agent, DatagramSocket socket) {
        this.settings = settings;
        this.agent = agent;
        this.socket = socket;
        this.codec = new MessageCodec(settings.credentials(), new UdpAddress(agent.getAddress(), agent.getPort()));
    }

    static AgentClient open(Address address, SnmpSettings settings) throws IOException {
        InetAddress host;
        try {
            host = InetAddress.getByName(address.host());
        } catch (UnknownHostException e) {
            throw new SnmpFailure(Cause.SILENCE, "the name " + address.host() + " does not resolve");
        }
        DatagramSocket socket = new DatagramSocket(0, host.isLoopbackAddress() ? host : null);
        return new AgentClient(settings, new InetSocketAddress(host, address.port()), socket);
    }

    InetAddress host() {
        return agent.getAddress();
    }

    @Nullable
    OctetString engineId() {
        return codec.engineId();
    }

    /** Decodes a notification with this agent's keys. */
    @Nullable
    Message decode(byte[] datagram) {
        return codec.decode(datagram);
    }

    PDU get(List<OID> oids) throws IOException {
        return request(PDU.GET, oids, 0);
    }

    PDU getBulk(List<OID> after, int repetitions) throws IOException {
        return request(PDU.GETBULK, after, repetitions);
    }

    private PDU request(int type, List<OID> oids, int repetitions) throws IOException {
        if (codec.needsDiscovery()) {
            exchange(PDU.GET, List.of(), 0);
            if (codec.needsDiscovery()) {
                throw new SnmpFailure(Cause.SILENCE, "the agent does not name its v3 engine");
            }
        }
        PDU answer = exchange(type, oids, repetitions);
        if (isReport(answer, SnmpConstants.usmStatsNotInTimeWindows)) {
            // The report has set our copy of the agent's clock.
            answer = exchange(type, oids, repetitions);
        }
        if (answer.getType() == PDU.REPORT) {
            throw reported(answer);
        }
        if (answer.getErrorStatus() == PDU.authorizationError) {
            throw new SnmpFailure(Cause.REFUSED_LOGIN, "the agent gives this user or community no access");
        }
        answered = true;
        return answer;
    }

    private PDU exchange(int type, List<OID> oids, int repetitions) throws IOException {
        PDU request = codec.newPdu(type);
        oids.forEach(oid -> request.add(new VariableBinding(oid)));
        if (type == PDU.GETBULK) {
            request.setMaxRepetitions(repetitions);
        }
        // A retry keeps the ID, so that a slow answer to the first try still counts.
        request.setRequestID(new Integer32(ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE)));
        byte[] datagram = codec.encode(request);
        for (int attempt = 0; attempt <= settings.retries(); attempt++) {
            pace();
            socket.send(new DatagramPacket(datagram, datagram.length, agent));
            PDU answer = await(request);
            if (answer != null) {
                return answer;
            }
        }
        throw new SnmpFailure(Cause.SILENCE, "no answer" + hint());
    }

    private String hint() {
        if (answered) {
            return "";
        }
        if (settings.credentials() instanceof Credentials.Community) {
            return "; check the address, the community and the agent's access list";
        }
        return codec.needsDiscovery()
                ? "; check the address and the agent's access list"
                : " to an encrypted request; check priv-protocol and priv-password";
    }

    private @Nullable PDU await(PDU request) throws IOException {
        long deadlineNs = System.nanoTime() + settings.timeout().toNanos();
        for (long leftNs; (leftNs = deadlineNs - System.nanoTime()) > 0; ) {
            DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
            socket.setSoTimeout((int) Math.max(1, leftNs / 1_000_000));
            try {
                socket.receive(packet);
            } catch (SocketTimeoutException e) {
                return null;
            }
            Message message = codec.decode(Arrays.copyOf(buffer, packet.getLength()));
            if (message != null && answers(request, message)) {
                return message.pdu();
            }
        }
        return null;
    }

    private boolean answers(PDU request, Message message) {
        PDU pdu = message.pdu();
        if (settings.credentials() instanceof Credentials.User) {
            // A report is matched by its message ID, since the agent may not have been able to read the request.
            if (pdu.getType() == PDU.REPORT) {
                return request.size() == 0 || answered || !isReport(pdu, SnmpConstants.usmStatsUnknownEngineIDs);
            }
            if (!message.authentic()) {
                return false;
            }
        }
        return pdu.getType() == PDU.RESPONSE && pdu.getRequestID().equals(request.getRequestID());
    }

    private void pace() throws InterruptedIOException {
        try {
            TimeUnit.NANOSECONDS.sleep(nextSendNs - System.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        nextSendNs = System.nanoTime() + 1_000_000_000L / settings.maxRequestsPerSecond();
    }

    private static SnmpFailure reported(PDU report) {
        if (isReport(report, SnmpConstants.usmStatsUnknownEngineIDs)
                || isReport(report, SnmpConstants.usmStatsNotInTimeWindows)) {
            return new SnmpFailure(Cause.STALE_ENGINE, "the agent's v3 engine has changed");
        }
        String advice =
                "it reports " + (report.size() == 0 ? "nothing" : report.get(0).getOid());
        if (isReport(report, SnmpConstants.usmStatsUnknownUserNames)) {
            advice = "it has no such user";
        } else if (isReport(report, SnmpConstants.usmStatsWrongDigests)) {
            advice = "check auth-protocol and auth-password";
        } else if (isReport(report, SnmpConstants.usmStatsDecryptionErrors)) {
            advice = "check priv-protocol and priv-password";
        } else if (isReport(report, SnmpConstants.usmStatsUnsupportedSecLevels)) {
            advice = "the user is not set up for authPriv";
        }
        return new SnmpFailure(Cause.REFUSED_LOGIN, "the agent refused the login: " + advice);
    }

    private static boolean isReport(PDU pdu, OID counter) {
        return pdu.getType() == PDU.REPORT
                && pdu.size() > 0
                && pdu.get(0).getOid().equals(counter);
    }

    @Override
    public void close() {
        socket.close();
    }
}
