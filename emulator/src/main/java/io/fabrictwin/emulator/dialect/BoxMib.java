package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.Variable;

/** What a box offers over SNMP: its own name, and the ports of all its chips. */
public final class BoxMib {
    private static final OID SYS_NAME = new OID("1.3.6.1.2.1.1.5.0");
    private static final OID IF_NUMBER = new OID("1.3.6.1.2.1.2.1.0");
    private final Box box;
    private final List<Mib> chips;

    BoxMib(Box box, IntFunction<Mib> mibOfDevice) {
        this.box = box;
        chips = box.devices().stream().map(mibOfDevice::apply).toList();
    }

    /** Empty where no chip answers. */
    public NavigableMap<OID, Variable> variables(Snapshot now) {
        NavigableMap<OID, Variable> all = new TreeMap<>();
        int interfaces = 0;
        for (int chip = 0; chip < chips.size(); chip++) {
            Frame frame = now.frame(box.devices().get(chip));
            if (frame != null) {
                NavigableMap<OID, Variable> own = chips.get(chip).variables(frame);
                interfaces += own.getOrDefault(IF_NUMBER, new Integer32()).toInt();
                own.forEach(all::putIfAbsent);
            }
        }
        all.replace(SYS_NAME, new OctetString(box.name()));
        all.replace(IF_NUMBER, new Integer32(interfaces));
        return all;
    }
}
