package io.fabrictwin.collectors.snmp;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.snmp4j.CommandResponder;
import org.snmp4j.CommandResponderEvent;
import org.snmp4j.MessageDispatcherImpl;
import org.snmp4j.MessageException;
import org.snmp4j.PDU;
import org.snmp4j.TransportStateReference;
import org.snmp4j.mp.MPv2c;
import org.snmp4j.mp.StatusInformation;
import org.snmp4j.smi.Address;
import org.snmp4j.smi.Counter64;
import org.snmp4j.smi.Gauge32;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.Null;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.TimeTicks;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.smi.Variable;
import org.snmp4j.smi.VariableBinding;
import org.snmp4j.transport.DefaultUdpTransportMapping;

/** A v2c agent on loopback, which can misbehave as agents in the field do. */
final class ScriptedAgent implements CommandResponder, AutoCloseable {
    static final String IF = "1.3.6.1.2.1.2.2.1.";
    static final String IFX = "1.3.6.1.2.1.31.1.1.1.";
    static final String UPTIME = "1.3.6.1.2.1.1.3.0";

    final NavigableMap<OID, Variable> values = new ConcurrentSkipListMap<>();
    /** OIDs whose successor is not the next in order. */
    final Map<OID, OID> jumps = new ConcurrentHashMap<>();

    final List<PDU> requests = new CopyOnWriteArrayList<>();
    volatile int tooBigAbove = Integer.MAX_VALUE;
    volatile int truncateTo = Integer.MAX_VALUE;
    volatile boolean silent;
    volatile boolean answerFromAnotherSocket;

    private final DefaultUdpTransportMapping transport;

    ScriptedAgent() throws IOException {
        transport = new DefaultUdpTransportMapping(new UdpAddress(InetAddress.getLoopbackAddress(), 0)) {
            @Override
            public void sendMessage(UdpAddress to, byte[] bytes, TransportStateReference state, long ms, int retries)
                    throws IOException {
                if (!answerFromAnotherSocket) {
                    super.sendMessage(to, bytes, state, ms, retries);
                    return;
                }
                try (DatagramSocket other = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
                    other.send(new DatagramPacket(bytes, bytes.length, to.getInetAddress(), to.getPort()));
                }
            }
        };
        MessageDispatcherImpl dispatcher = new MessageDispatcherImpl();
        dispatcher.addMessageProcessingModel(new MPv2c());
        dispatcher.addTransportMapping(transport);
        dispatcher.addCommandResponder(this);
        transport.addTransportListener(dispatcher);
        transport.listen();
        set(UPTIME, new TimeTicks(100_000_000));
    }

    String address() {
        return "127.0.0.1:" + transport.getListenAddress().getPort();
    }

    ScriptedAgent set(String oid, Variable value) {
        values.put(new OID(oid), value);
        return this;
    }

    ScriptedAgent set(String oid, String text) {
        return set(oid, new OctetString(text));
    }

    /** An 800G port that is up, whose counters both read {@code bytes}. */
    ScriptedAgent port(int ifIndex, String name, long bytes) {
        return set(IFX + "1." + ifIndex, name)
                .set(IF + "3." + ifIndex, new Integer32(6))
                .set(IF + "8." + ifIndex, new Integer32(1))
                .set(IFX + "6." + ifIndex, new Counter64(bytes))
                .set(IFX + "10." + ifIndex, new Counter64(bytes))
                .set(IFX + "15." + ifIndex, new Gauge32(800_000));
    }

    ScriptedAgent ports(int count) {
        for (int i = 1; i <= count; i++) {
            port(i, "et" + i, 1000L * i);
        }
        return this;
    }

    @Override
    public <A extends Address> void processPdu(CommandResponderEvent<A> event) {
        PDU request = event.getPDU();
        requests.add(request);
        if (silent) {
            return;
        }
        PDU answer = new PDU();
        answer.setType(PDU.RESPONSE);
        answer.setRequestID(request.getRequestID());
        List<VariableBinding> bindings = request.getType() == PDU.GET ? get(request) : getBulk(request);
        if (bindings.size() > tooBigAbove) {
            answer.setErrorStatus(PDU.tooBig);
        } else {
            bindings.stream().limit(truncateTo).forEach(answer::add);
        }
        try {
            event.getMessageDispatcher()
                    .returnResponsePdu(
                            event.getMessageProcessingModel(),
                            event.getSecurityModel(),
                            event.getSecurityName(),
                            event.getSecurityLevel(),
                            answer,
                            event.getMaxSizeResponsePDU(),
                            event.getStateReference(),
                            new StatusInformation());
        } catch (MessageException e) {
            throw new IllegalStateException(e);
        }
    }

    private List<VariableBinding> get(PDU request) {
        return request.getVariableBindings().stream()
                .map(asked ->
                        new VariableBinding(asked.getOid(), values.getOrDefault(asked.getOid(), Null.noSuchObject)))
                .toList();
    }

    private List<VariableBinding> getBulk(PDU request) {
        List<VariableBinding> bindings = new ArrayList<>();
        for (int i = 0; i < request.size() * request.getMaxRepetitions(); i++) {
            OID after = (i < request.size() ? request.get(i) : bindings.get(i - request.size())).getOid();
            OID next = jumps.containsKey(after) ? jumps.get(after) : values.higherKey(after);
            bindings.add(
                    next == null
                            ? new VariableBinding(after, Null.endOfMibView)
                            : new VariableBinding(next, values.get(next)));
        }
        return bindings;
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }
}
