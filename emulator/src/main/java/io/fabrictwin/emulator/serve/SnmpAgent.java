package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.BoxMib;
import io.fabrictwin.emulator.dialect.MibReading;
import io.fabrictwin.emulator.live.Reachability;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.snmp4j.CommandResponder;
import org.snmp4j.CommandResponderEvent;
import org.snmp4j.MessageDispatcher;
import org.snmp4j.MessageDispatcherImpl;
import org.snmp4j.MessageException;
import org.snmp4j.PDU;
import org.snmp4j.mp.MPv2c;
import org.snmp4j.mp.StatusInformation;
import org.snmp4j.smi.Address;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.smi.Variable;
import org.snmp4j.transport.DefaultUdpTransportMapping;

/** One box's read-only SNMP v2c agent. Like a real one, it ignores a wrong community. */
final class SnmpAgent implements CommandResponder, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(SnmpAgent.class);
    private static final OctetString COMMUNITY = new OctetString(ServedFabric.COMMUNITY);
    /** The requests of one walk share a reading. */
    private static final long CACHE_NS = 50_000_000L;

    private final RunningBox box;
    private final BoxMib mib;
    private final DefaultUdpTransportMapping transport;
    private NavigableMap<OID, Variable> variables = new TreeMap<>();
    private long readAtNs;

    private SnmpAgent(RunningBox box, BoxMib mib, DefaultUdpTransportMapping transport) {
        this.box = box;
        this.mib = mib;
        this.transport = transport;
    }

    static SnmpAgent start(RunningBox box, BoxMib mib, InetSocketAddress address) throws IOException {
        var transport = new DefaultUdpTransportMapping(new UdpAddress(address.getAddress(), address.getPort()), false);
        SnmpAgent agent = new SnmpAgent(box, mib, transport);
        MessageDispatcher dispatcher = new MessageDispatcherImpl();
        dispatcher.addMessageProcessingModel(new MPv2c());
        dispatcher.addTransportMapping(transport);
        dispatcher.addCommandResponder(agent);
        transport.addTransportListener(dispatcher);
        transport.listen();
        return agent;
    }

    int port() {
        return transport.getListenAddress().getPort();
    }

    @Override
    public <A extends Address> void processPdu(CommandResponderEvent<A> event) {
        PDU request = event.getPDU();
        if (request == null
                || !request.isConfirmedPdu()
                || !COMMUNITY.equalsValue(event.getSecurityName())
                || !refresh()) {
            return;
        }
        try {
            event.getMessageDispatcher()
                    .returnResponsePdu(
                            event.getMessageProcessingModel(),
                            event.getSecurityModel(),
                            event.getSecurityName(),
                            event.getSecurityLevel(),
                            new MibReading(variables).answer(request),
                            event.getMaxSizeResponsePDU(),
                            event.getStateReference(),
                            new StatusInformation());
        } catch (MessageException e) {
            LOG.debug("could not answer {}", event.getPeerAddress(), e);
        }
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }

    private boolean refresh() {
        if (box.reachability() != Reachability.ANSWERING) {
            return false;
        }
        if (variables.isEmpty() || System.nanoTime() - readAtNs > CACHE_NS) {
            variables = box.readOnce(mib::variables);
            readAtNs = System.nanoTime();
        }
        return !variables.isEmpty();
    }
}
