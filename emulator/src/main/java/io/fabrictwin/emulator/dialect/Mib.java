package io.fabrictwin.emulator.dialect;

import io.fabrictwin.schemas.telemetry.Frame;
import java.util.NavigableMap;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.Variable;

/** What one device offers over SNMP. */
public interface Mib {
    NavigableMap<OID, Variable> variables(Frame frame);
}
