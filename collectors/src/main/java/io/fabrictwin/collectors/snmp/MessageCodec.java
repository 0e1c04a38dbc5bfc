package io.fabrictwin.collectors.snmp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.input.Secret;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.snmp4j.CommandResponder;
import org.snmp4j.CommandResponderEvent;
import org.snmp4j.CommunityTarget;
import org.snmp4j.MessageDispatcherImpl;
import org.snmp4j.PDU;
import org.snmp4j.ScopedPDU;
import org.snmp4j.Target;
import org.snmp4j.TransportStateReference;
import org.snmp4j.UserTarget;
import org.snmp4j.mp.MPv1;
import org.snmp4j.mp.MPv2c;
import org.snmp4j.mp.MPv3;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.security.AuthenticationProtocol;
import org.snmp4j.security.PrivacyProtocol;
import org.snmp4j.security.SecurityLevel;
import org.snmp4j.security.SecurityProtocols;
import org.snmp4j.security.USM;
import org.snmp4j.security.UsmUser;
import org.snmp4j.smi.Address;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.transport.DummyTransport;

/**
 * Turns one agent's PDUs into datagrams and back, through an SNMP4J stack of its own. So no engine ID, key or clock is
 * shared between agents, and dropping the codec forgets them all. Not thread-safe.
 */
final class MessageCodec {
    /**
     * A decoded datagram.
     *
     * @param community null in v3
     * @param authentic whether it came from the v3 user, signed and encrypted
     */
    record Message(PDU pdu, @Nullable Secret community, boolean authentic) {}

    private final Credentials credentials;
    private final UdpAddress agent;
    private final MessageDispatcherImpl dispatcher = new MessageDispatcherImpl();
    private final Capture transport = new Capture();
    private @Nullable MPv3 v3;
    private @Nullable Message decoded;

    MessageCodec(Credentials credentials, UdpAddress agent) {
        this.credentials = credentials;
        this.agent = agent;
        dispatcher.addMessageProcessingModel(new MPv1());
        dispatcher.addMessageProcessingModel(new MPv2c());
        if (credentials instanceof Credentials.User user) {
            v3 = new MPv3(usm(user));
            dispatcher.addMessageProcessingModel(v3);
        }
        dispatcher.addCommandResponder(new CommandResponder() {
            @Override
            public <A extends Address> void processPdu(CommandResponderEvent<A> event) {
                decoded = event.getPDU() == null ? null : message(event);
            }
        });
    }

    private static USM usm(Credentials.User user) {
        AuthenticationProtocol auth = user.auth().protocol();
        PrivacyProtocol priv = user.priv().protocol();
        SecurityProtocols protocols = new SecurityProtocols(SecurityProtocols.SecurityProtocolSet.none);
        protocols.addAuthenticationProtocol(auth);
        protocols.addPrivacyProtocol(priv);
        OctetString unique = octets(Long.toHexString(ThreadLocalRandom.current().nextLong()));
        USM usm = new USM(protocols, new OctetString(MPv3.createLocalEngineID(unique)), 0);
        usm.setEngineDiscoveryEnabled(true);
        usm.addUser(new UsmUser(
                octets(user.name()),
                auth.getID(),
                octets(user.authPassword().reveal()),
                priv.getID(),
                octets(user.privPassword().reveal())));
        return usm;
    }

    private Message message(CommandResponderEvent<?> event) {
        String name = event.getSecurityName() == null ? "" : new String(event.getSecurityName(), UTF_8);
        boolean isV3 = event.getMessageProcessingModel() == MPv3.ID;
        return new Message(
                event.getPDU(),
                isV3 ? null : new Secret(name),
                isV3
                        && event.getSecurityLevel() == SecurityLevel.AUTH_PRIV
                        && credentials instanceof Credentials.User user
                        && user.name().equals(name));
    }

    /** Whether this is v3, and the agent has yet to name its engine. */
    boolean needsDiscovery() {
        return v3 != null && engineId() == null;
    }

    @Nullable
    OctetString engineId() {
        return v3 == null ? null : v3.getEngineID(agent);
    }

    PDU newPdu(int type) {
        PDU pdu = new PDU();
        if (credentials instanceof Credentials.User user) {
            ScopedPDU scoped = new ScopedPDU();
            scoped.setContextName(octets(user.context()));
            pdu = scoped;
        }
        pdu.setType(type);
        return pdu;
    }

    /** While the engine is unknown, the request goes without a user, as RFC 3414 has it. */
    byte[] encode(PDU pdu) throws IOException {
        Target<UdpAddress> target;
        if (credentials instanceof Credentials.User user) {
            target = new UserTarget<>();
            target.setSecurityName(octets(needsDiscovery() ? "" : user.name()));
            target.setSecurityLevel(needsDiscovery() ? SecurityLevel.NOAUTH_NOPRIV : SecurityLevel.AUTH_PRIV);
            target.setVersion(SnmpConstants.version3);
        } else {
            target = new CommunityTarget<>(
                    agent,
                    octets(((Credentials.Community) credentials).community().reveal()));
            target.setVersion(SnmpConstants.version2c);
        }
        target.setAddress(agent);
        dispatcher.sendPdu(transport, target, pdu, true);
        return transport.sent;
    }

    /** Returns null for a datagram that is broken, or fails its checks. */
    @Nullable
    Message decode(byte[] datagram) {
        decoded = null;
        dispatcher.processMessage(
                transport,
                agent,
                ByteBuffer.wrap(datagram),
                new TransportStateReference(
                        transport, agent, null, SecurityLevel.undefined, SecurityLevel.undefined, false, null));
        return decoded;
    }

    private static OctetString octets(String text) {
        return new OctetString(text.getBytes(UTF_8));
    }

    /** Keeps what the stack would send. */
    private static final class Capture extends DummyTransport<UdpAddress> {
        byte[] sent = {};

        @Override
        public Class<? extends Address> getSupportedAddressClass() {
            return UdpAddress.class;
        }

        @Override
        public void sendMessage(
                UdpAddress address, byte[] message, TransportStateReference state, long timeoutMs, int retries) {
            sent = message;
        }
    }
}
