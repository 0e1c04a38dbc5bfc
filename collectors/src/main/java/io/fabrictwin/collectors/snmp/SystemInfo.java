package io.fabrictwin.collectors.snmp;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.snmp4j.PDU;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.Variable;

/**
 * The scalars that tell what a box is, and whether its interfaces may have been renumbered.
 *
 * @param agentTicks sysUpTime, in hundredths of a second since the agent started
 * @param hostTicks hrSystemUptime, since the box started
 */
record SystemInfo(
        String name,
        String description,
        OID objectId,
        @Nullable Long agentTicks,
        @Nullable Long hostTicks,
        @Nullable Long interfaceCount,
        @Nullable Long tableChangeTicks) {

    private static final OID HOST_UPTIME = new OID("1.3.6.1.2.1.25.1.1.0");
    private static final OID IF_NUMBER = new OID("1.3.6.1.2.1.2.1.0");
    private static final OID IF_TABLE_LAST_CHANGE = new OID("1.3.6.1.2.1.31.1.5.0");
    private static final List<OID> SCALARS = List.of(
            SnmpConstants.sysName,
            SnmpConstants.sysDescr,
            SnmpConstants.sysObjectID,
            SnmpConstants.sysUpTime,
            HOST_UPTIME,
            IF_NUMBER,
            IF_TABLE_LAST_CHANGE);
    private static final long MINUTE_TICKS = 6_000;

    static SystemInfo read(Agent agent) throws IOException {
        Map<OID, Variable> values = new HashMap<>();
        if (!get(agent, SCALARS, values)) {
            for (OID scalar : SCALARS) {
                get(agent, List.of(scalar), values);
            }
        }
        return new SystemInfo(
                Variables.text(values.get(SnmpConstants.sysName)),
                Variables.text(values.get(SnmpConstants.sysDescr)),
                values.get(SnmpConstants.sysObjectID) instanceof OID oid ? oid : new OID(),
                Variables.number(values.get(SnmpConstants.sysUpTime)),
                Variables.number(values.get(HOST_UPTIME)),
                Variables.number(values.get(IF_NUMBER)),
                Variables.number(values.get(IF_TABLE_LAST_CHANGE)));
    }

    private static boolean get(Agent agent, List<OID> oids, Map<OID, Variable> values) throws IOException {
        PDU answer = agent.get(oids);
        if (answer.getErrorStatus() != PDU.noError) {
            return false;
        }
        answer.getVariableBindings().forEach(binding -> values.put(binding.getOid(), binding.getVariable()));
        return true;
    }

    /** The box's uptime. An agent that was restarted by itself is no reboot. */
    @Nullable
    Long uptimeTicks() {
        return agentTicks == null || (hostTicks != null && hostTicks > agentTicks + MINUTE_TICKS)
                ? hostTicks
                : agentTicks;
    }

    boolean restartedSince(SystemInfo earlier) {
        return agentTicks != null && earlier.agentTicks != null && agentTicks < earlier.agentTicks;
    }

    boolean mayBeRenumberedSince(SystemInfo earlier) {
        return restartedSince(earlier)
                || !Objects.equals(interfaceCount, earlier.interfaceCount)
                || !Objects.equals(tableChangeTicks, earlier.tableChangeTicks);
    }
}
