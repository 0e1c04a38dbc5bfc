package io.fabrictwin.emulator.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.snmp4j.PDU;
import org.snmp4j.smi.Null;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.Variable;
import org.snmp4j.smi.VariableBinding;

/** One reading of a box's MIB, and its answers to requests. */
public record MibReading(NavigableMap<OID, Variable> variables) {
    /** Keeps a response within the 9 KiB that a datagram may hold on every common system. */
    private static final int MAX_BINDINGS = 200;

    public PDU answer(PDU request) {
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
