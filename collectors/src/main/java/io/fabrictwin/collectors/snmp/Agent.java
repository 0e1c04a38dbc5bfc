package io.fabrictwin.collectors.snmp;

import java.io.IOException;
import java.util.List;
import org.snmp4j.PDU;
import org.snmp4j.smi.OID;

/** Answers SNMP requests: a box, or a model of one. */
public interface Agent {
    PDU get(List<OID> oids) throws IOException;

    PDU getBulk(List<OID> after, int repetitions) throws IOException;
}
