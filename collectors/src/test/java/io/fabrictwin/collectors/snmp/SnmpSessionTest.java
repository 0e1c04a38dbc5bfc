package io.fabrictwin.collectors.snmp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.formats.yaml.YamlFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.snmp4j.PDU;
import org.snmp4j.TransportStateReference;
import org.snmp4j.asn1.BER;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.security.SecurityLevel;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.smi.VariableBinding;
import org.snmp4j.transport.DummyTransport;

class SnmpSessionTest {
    private static final UdpAddress HERE = new UdpAddress(InetAddress.getLoopbackAddress(), 162);

    @Test
    void pollingResumesAfterSilenceAndLearnsTheNamesAgain() throws Exception {
        try (ScriptedAgent agent = new ScriptedAgent().port(1, "et1", 1);
                Watched watched = new Watched("""
                        sample-interval: 100ms
                        snmp: {community: hush-hush, timeout: 300ms, retries: 0}
                        targets: {box: {snmp: {address: '%s'}}}
                        """.formatted(agent.address()))) {
            watched.await("a frame", () -> !watched.frames("box").isEmpty());
            agent.silent = true;
            int asked = agent.requests.size();
            watched.await("two more tries", () -> agent.requests.size() > asked + 1);
            watched.awaitError("no answer");

            agent.port(1, "et9", 9).silent = false;

            watched.await(
                    "the new name", () -> Frames.values(watched.frames("box")).containsKey("port et9 in_bytes"));
            assertThat(Frames.values(watched.frames("box"))).containsEntry("port et1 in_bytes", "1");
            assertThat(watched.statuses().toString()).doesNotContain("hush-hush");
        }
    }

    @Test
    void aLinkTrapBringsAPollOfTheStatesForward() throws Exception {
        int trapPort = Watched.freePort();
        try (ScriptedAgent agent = new ScriptedAgent().port(1, "et1", 1);
                DatagramSocket sender = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                Watched watched = new Watched("""
                        sample-interval: 10m
                        targets: {box: {snmp: {address: '%s', timeout: 20s, trap-listen: '127.0.0.1:%d'}}}
                        """.formatted(agent.address(), trapPort))) {
            watched.await("a frame", () -> !watched.frames("box").isEmpty());
            agent.set(ScriptedAgent.IF + "8.1", new Integer32(2));

            for (byte[] datagram : List.of(new byte[] {48, 3, 1}, trap("public", SnmpConstants.linkDown))) {
                sender.send(new DatagramPacket(datagram, datagram.length, InetAddress.getLoopbackAddress(), trapPort));
            }

            watched.await("an early poll", () -> watched.frames("box").size() == 2);
            assertThat(Frames.values(watched.frames("box").subList(1, 2)))
                    .containsEntry("port et1 up", "0")
                    .doesNotContainKey("port et1 in_bytes");
        }
    }

    @Test
    void onlyLinkTrapsWithTheRightCommunityCount() throws Exception {
        assertThat(counts(trap("public", SnmpConstants.linkUp))).isTrue();
        assertThat(counts(trap("other", SnmpConstants.linkUp))).isFalse();
        assertThat(counts(trap("public", SnmpConstants.authenticationFailure))).isFalse();
    }

    @Test
    void requestsAreNeverSentFasterThanTheLimit() throws IOException {
        SnmpSettings settings =
                SnmpSettings.DEFAULTS.overriddenBy(YamlFile.parse("test", "max-requests-per-second: 20"));
        try (ScriptedAgent agent = new ScriptedAgent();
                AgentClient client = AgentClient.open(Address.parse(agent.address(), 0), settings)) {
            long startNs = System.nanoTime();
            for (int i = 0; i < 6; i++) {
                client.get(List.of(SnmpConstants.sysUpTime));
            }
            assertThat(Duration.ofNanos(System.nanoTime() - startNs)).isGreaterThan(Duration.ofMillis(240));
        }
    }

    private static boolean counts(byte[] datagram) throws InterruptedException {
        LinkNotifications notifications = new LinkNotifications(SnmpSettings.DEFAULTS);
        DummyTransport<UdpAddress> socket = new DummyTransport<>();
        notifications
                .newDispatcher()
                .processMessage(
                        socket,
                        HERE,
                        ByteBuffer.wrap(datagram),
                        new TransportStateReference(
                                socket, HERE, null, SecurityLevel.undefined, SecurityLevel.undefined, false, null));
        return notifications.awaitLinkChange(0);
    }

    private static byte[] trap(String community, OID type) throws IOException {
        PDU trap = new PDU(PDU.TRAP, List.of(new VariableBinding(SnmpConstants.snmpTrapOID, type)));
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        new Integer32(SnmpConstants.version2c).encodeBER(body);
        new OctetString(community).encodeBER(body);
        trap.encodeBER(body);
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        BER.encodeHeader(message, BER.SEQUENCE, body.size());
        body.writeTo(message);
        return message.toByteArray();
    }
}
