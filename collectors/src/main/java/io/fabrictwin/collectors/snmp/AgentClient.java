package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.snmp.SnmpFailure.Cause;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.snmp4j.CommunityTarget;
import org.snmp4j.PDU;
import org.snmp4j.ScopedPDU;
import org.snmp4j.Snmp;
import org.snmp4j.Target;
import org.snmp4j.UserTarget;
import org.snmp4j.mp.MPv3;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.security.SecurityLevel;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.smi.VariableBinding;
import org.snmp4j.transport.DefaultUdpTransportMapping;

/**
 * Asks one agent, one request at a time and at a bounded rate. Its socket is not connected, since some boxes answer from
 * another address. An interrupt ends a request.
 */
final class AgentClient implements Agent, Closeable {
    private final SnmpSettings settings;
    private final Snmp snmp;
    private final Target<UdpAddress> target;
    private long nextSendNs = System.nanoTime();
    private boolean answered;

    private AgentClient(SnmpSettings settings, Snmp snmp, UdpAddress agent) {
        this.settings = settings;
        this.snmp = snmp;
        if (settings.credentials() instanceof Credentials.User user) {
            target = new UserTarget<>();
            target.setSecurityName(Dispatchers.octets(user.name()));
            target.setSecurityLevel(SecurityLevel.AUTH_PRIV);
        } else {
            target = new CommunityTarget<>();
            target.setSecurityName(Dispatchers.octets(
                    ((Credentials.Community) settings.credentials()).community().reveal()));
            target.setVersion(SnmpConstants.version2c);
        }
        target.setAddress(agent);
        target.setTimeout(settings.timeout().toMillis());
        target.setRetries(settings.retries());
    }

    static AgentClient open(Address address, SnmpSettings settings) throws IOException {
        InetAddress host;
        try {
            host = InetAddress.getByName(address.host());
        } catch (UnknownHostException e) {
            throw new SnmpFailure(Cause.SILENCE, "the name " + address.host() + " does not resolve");
        }
        InetAddress local = host.isLoopbackAddress() ? host : new InetSocketAddress(0).getAddress();
        Snmp snmp = new Snmp(
                Dispatchers.of(settings.credentials(), Instant.now()),
                new DefaultUdpTransportMapping(new UdpAddress(local, 0)));
        snmp.listen();
        return new AgentClient(settings, snmp, new UdpAddress(host, address.port()));
    }

    InetAddress host() {
        return target.getAddress().getInetAddress();
    }

    /** Null in v2c, and until the agent has named its engine. */
    @Nullable
    OctetString engineId() {
        return snmp.getMessageProcessingModel(MPv3.ID) instanceof MPv3 v3 ? v3.getEngineID(target.getAddress()) : null;
    }

    @Override
    public PDU get(List<OID> oids) throws IOException {
        return request(PDU.GET, oids, 0);
    }

    @Override
    public PDU getBulk(List<OID> after, int repetitions) throws IOException {
        return request(PDU.GETBULK, after, repetitions);
    }

    private PDU request(int type, List<OID> oids, int repetitions) throws IOException {
        PDU request = new PDU();
        if (settings.credentials() instanceof Credentials.User user) {
            ScopedPDU scoped = new ScopedPDU();
            scoped.setContextName(Dispatchers.octets(user.context()));
            request = scoped;
        }
        request.setType(type);
        request.addAllOIDs(oids.stream().map(VariableBinding::new).toArray(VariableBinding[]::new));
        if (type == PDU.GETBULK) {
            request.setMaxRepetitions(repetitions);
        }
        pace();
        PDU answer = snmp.send(request, target).getResponse();
        if (answer == null) {
            throw new SnmpFailure(Cause.SILENCE, "no answer" + hint());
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

    private String hint() {
        if (answered) {
            return "";
        }
        if (settings.credentials() instanceof Credentials.Community) {
            return "; check the address, the community and the agent's access list";
        }
        return engineId() == null
                ? "; check the address and the agent's access list"
                : " to an encrypted request; check priv-protocol and priv-password";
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
    public void close() throws IOException {
        snmp.close();
    }
}
