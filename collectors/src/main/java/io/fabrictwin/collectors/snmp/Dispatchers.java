package io.fabrictwin.collectors.snmp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.snmp4j.MessageDispatcher;
import org.snmp4j.MessageDispatcherImpl;
import org.snmp4j.SNMP4JSettings;
import org.snmp4j.mp.MPv1;
import org.snmp4j.mp.MPv2c;
import org.snmp4j.mp.MPv3;
import org.snmp4j.security.AuthenticationProtocol;
import org.snmp4j.security.PrivacyProtocol;
import org.snmp4j.security.SecurityProtocols;
import org.snmp4j.security.USM;
import org.snmp4j.security.UsmUser;
import org.snmp4j.smi.OctetString;

/**
 * Makes an SNMP4J dispatcher for one agent. No engine ID, key or clock is shared between agents, so two boxes may have
 * the same engine ID, and dropping a dispatcher forgets all that it knew.
 */
final class Dispatchers {
    /** A box that sends v3 informs may be configured with this, so it never changes. */
    static final OctetString ENGINE_ID = new OctetString(MPv3.createLocalEngineID(new OctetString("fabric-twin")));

    private static final Instant BOOTS_FROM = Instant.parse("2025-01-01T00:00:00Z");

    static {
        // An agent cannot sign its report of a wrong password. Without this the report is dropped, as if it were
        // silent.
        SNMP4JSettings.setReportSecurityLevelStrategy(SNMP4JSettings.ReportSecurityLevelStrategy.noAuthNoPrivIfNeeded);
    }

    private Dispatchers() {}

    static MessageDispatcher of(Credentials credentials, Instant now) {
        MessageDispatcher dispatcher = new MessageDispatcherImpl();
        dispatcher.addMessageProcessingModel(new MPv1());
        dispatcher.addMessageProcessingModel(new MPv2c());
        if (credentials instanceof Credentials.User user) {
            MPv3 v3 = new MPv3(usm(user, now));
            // SNMP4J puts the boot count in the ID's high bits, where it can set the sign. Agents drop a negative ID.
            v3.setCurrentMsgID(ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE));
            dispatcher.addMessageProcessingModel(v3);
        }
        return dispatcher;
    }

    static OctetString octets(String text) {
        return new OctetString(text.getBytes(UTF_8));
    }

    private static USM usm(Credentials.User user, Instant now) {
        AuthenticationProtocol auth = user.auth().protocol();
        PrivacyProtocol priv = user.priv().protocol();
        SecurityProtocols protocols = new SecurityProtocols(SecurityProtocols.SecurityProtocolSet.none);
        protocols.addAuthenticationProtocol(auth);
        protocols.addPrivacyProtocol(priv);
        // An engine's boot count must rise with each start. The clock does that without a file.
        int boots = (int) Math.max(1, Duration.between(BOOTS_FROM, now).toSeconds());
        USM usm = new USM(protocols, ENGINE_ID, boots);
        usm.setEngineDiscoveryEnabled(true);
        usm.addUser(new UsmUser(
                octets(user.name()),
                auth.getID(),
                octets(user.authPassword().reveal()),
                priv.getID(),
                octets(user.privPassword().reveal())));
        return usm;
    }
}
