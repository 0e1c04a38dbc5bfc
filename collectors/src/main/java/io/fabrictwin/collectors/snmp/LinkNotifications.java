package io.fabrictwin.collectors.snmp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.input.Secret;
import java.time.Instant;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.snmp4j.CommandResponder;
import org.snmp4j.CommandResponderEvent;
import org.snmp4j.MessageDispatcher;
import org.snmp4j.MessageException;
import org.snmp4j.PDU;
import org.snmp4j.PDUv1;
import org.snmp4j.mp.MPv3;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.mp.StatusInformation;
import org.snmp4j.security.SecurityLevel;
import org.snmp4j.smi.Address;
import org.snmp4j.smi.Variable;

/** One target's traps and informs. Each inform is acknowledged, and a linkDown or linkUp wakes the poller. Thread-safe. */
final class LinkNotifications implements CommandResponder {
    private static final Logger LOG = LoggerFactory.getLogger(LinkNotifications.class);

    private final SnmpSettings settings;
    private final BlockingQueue<Boolean> linkChanged = new ArrayBlockingQueue<>(1);

    LinkNotifications(SnmpSettings settings) {
        this.settings = settings;
    }

    MessageDispatcher newDispatcher() {
        MessageDispatcher dispatcher = Dispatchers.of(settings.credentials(), Instant.now());
        dispatcher.addCommandResponder(this);
        return dispatcher;
    }

    /** Returns whether a link went down or came up, since the last call or within the wait. */
    boolean awaitLinkChange(long waitNs) throws InterruptedException {
        return linkChanged.poll(waitNs, TimeUnit.NANOSECONDS) != null;
    }

    @Override
    public <A extends Address> void processPdu(CommandResponderEvent<A> event) {
        PDU pdu = event.getPDU();
        if (pdu == null || !isAuthentic(event)) {
            return;
        }
        if (isLinkChange(pdu)) {
            linkChanged.offer(true);
        }
        if (pdu.getType() == PDU.INFORM) {
            acknowledge(event);
        }
    }

    private boolean isAuthentic(CommandResponderEvent<?> event) {
        String name = event.getSecurityName() == null ? "" : new String(event.getSecurityName(), UTF_8);
        if (event.getMessageProcessingModel() == MPv3.ID) {
            return event.getSecurityLevel() == SecurityLevel.AUTH_PRIV
                    && settings.credentials() instanceof Credentials.User user
                    && user.name().equals(name);
        }
        Secret community =
                settings.trapCommunity() == null && settings.credentials() instanceof Credentials.Community own
                        ? own.community()
                        : settings.trapCommunity();
        return new Secret(name).equals(community);
    }

    private static boolean isLinkChange(PDU pdu) {
        if (pdu instanceof PDUv1 v1) {
            return pdu.getType() == PDU.V1TRAP
                    && (v1.getGenericTrap() == PDUv1.LINKDOWN || v1.getGenericTrap() == PDUv1.LINKUP);
        }
        Variable trap = pdu.getVariable(SnmpConstants.snmpTrapOID);
        return SnmpConstants.linkDown.equals(trap) || SnmpConstants.linkUp.equals(trap);
    }

    /** RFC 3416 has the response repeat the inform. */
    private static <A extends Address> void acknowledge(CommandResponderEvent<A> event) {
        PDU response = (PDU) event.getPDU().clone();
        response.setType(PDU.RESPONSE);
        try {
            event.getMessageDispatcher()
                    .returnResponsePdu(
                            event.getMessageProcessingModel(),
                            event.getSecurityModel(),
                            event.getSecurityName(),
                            event.getSecurityLevel(),
                            response,
                            event.getMaxSizeResponsePDU(),
                            event.getStateReference(),
                            new StatusInformation());
        } catch (MessageException e) {
            LOG.debug("could not acknowledge an inform from {}: {}", event.getPeerAddress(), e.getMessage());
        }
    }
}
