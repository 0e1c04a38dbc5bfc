package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.Mib;
import io.fabrictwin.emulator.live.Reachability;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
import org.snmp4j.smi.Null;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.smi.Variable;
import org.snmp4j.smi.VariableBinding;
import org.snmp4j.transport.DefaultUdpTransportMapping;

/** One device's read-only SNMP v2c agent. Like a real one, it ignores a wrong community. */
final class SnmpAgent implements CommandResponder, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(SnmpAgent.class);
    private static final OctetString COMMUNITY = new OctetString(ServedFabric.COMMUNITY);
    /** The requests of one walk share a reading. */
    private static final long CACHE_NS = 50_000_000L;
    /** Keeps a response within the 9 KiB that a datagram may hold on every common system. */
    private static final int MAX_BINDINGS = 200;

    private final RunningDevice device;
    private final Mib mib;
    private final DefaultUdpTransportMapping transport;
    private NavigableMap<OID, Variable> variables = new TreeMap<>();
    private long readAtNs;

    private SnmpAgent(RunningDevice device, Mib mib, DefaultUdpTransportMapping transport) {
        this.device = device;
        this.mib = mib;
        this.transport = transport;
    }

    static SnmpAgent start(RunningDevice device, Mib mib, InetSocketAddress address) throws IOException {
        var transport = new DefaultUdpTransportMapping(new UdpAddress(address.getAddress(), address.getPort()), false);
        SnmpAgent agent = new SnmpAgent(device, mib, transport);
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
                            answer(request),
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
        if (device.reachability() != Reachability.ANSWERING) {
            return false;
        }
        if (variables.isEmpty() || System.nanoTime() - readAtNs > CACHE_NS) {
            Frame frame = device.readOnce();
            if (frame == null) {
                return false;
            }
            variables = mib.variables(frame);
            readAtNs = System.nanoTime();
        }
        return true;
    }

    private PDU answer(PDU request) {
        PDU response = new PDU();
        response.setType(PDU.RESPONSE);
        response.setRequestID(request.getRequestID());
        List<OID> oids = request.getVariableBindings().stream()
                .map(VariableBinding::getOid)
                .toList();
        if (oids.size() > MAX_BINDINGS) {
            response.setErrorStatus(PDU.tooBig);
            return response;
        }
        switch (request.getType()) {
            case PDU.GET -> oids.forEach(oid -> response.add(at(oid)));
            case PDU.GETNEXT -> oids.forEach(oid -> response.add(after(oid)));
            case PDU.GETBULK -> addBulk(oids, request.getNonRepeaters(), request.getMaxRepetitions(), response);
            default -> {
                response.addAll(request.getVariableBindings());
                response.setErrorStatus(PDU.notWritable);
                response.setErrorIndex(1);
            }
        }
        return response;
    }

    private void addBulk(List<OID> oids, int nonRepeaters, int repetitions, PDU response) {
        int once = Math.max(0, Math.min(nonRepeaters, oids.size()));
        oids.subList(0, once).forEach(oid -> response.add(after(oid)));
        List<OID> cursors = new ArrayList<>(oids.subList(once, oids.size()));
        boolean more = true;
        for (int round = 0; more && round < repetitions && response.size() + cursors.size() <= MAX_BINDINGS; round++) {
            more = false;
            for (int column = 0; column < cursors.size(); column++) {
                VariableBinding next = after(cursors.get(column));
                response.add(next);
                cursors.set(column, next.getOid());
                more |= !next.isException();
            }
        }
    }

    private VariableBinding at(OID oid) {
        return new VariableBinding(oid, variables.getOrDefault(oid, Null.noSuchObject));
    }

    private VariableBinding after(OID oid) {
        Map.Entry<OID, Variable> next = variables.higherEntry(oid);
        return next == null
                ? new VariableBinding(oid, Null.endOfMibView)
                : new VariableBinding(next.getKey(), next.getValue());
    }
}
