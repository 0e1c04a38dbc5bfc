package io.fabrictwin.collectors.snmp;

import io.fabrictwin.schemas.names.Spelling;
import java.util.regex.Pattern;

/**
 * What LLDP has heard on an interface. A text that the neighbour does not send is empty.
 *
 * @param capabilities the first byte of those that it has enabled; 0 where it sends none
 */
record Neighbour(
        String systemName,
        String chassisId,
        String portId,
        String portDescription,
        String systemDescription,
        int capabilities) {
    private static final int BRIDGE_OR_ROUTER = 0x20 | 0x08;

    /** How lldpd and lldpad describe a Linux host. Switches that run them give a description of their own. */
    private static final Pattern HOST_SYSTEM =
            Pattern.compile("Linux .*\\d\\.\\d.* (x86_64|aarch64|ppc64le)|VMware ESX|Windows");

    private static final Pattern HOST_NIC = Pattern.compile("en[opsxP][\\da-f].*|(eth|em|ib|bond|rdma|vmnic)\\d+");

    String device() {
        return (systemName.isEmpty() ? chassisId : systemName).replace('|', '_');
    }

    /** A port that is identified by a MAC or an ifIndex often has its name as its description. */
    String port() {
        return portId.isEmpty() || (!Spelling.isPortName(portId) && Spelling.isPortName(portDescription))
                ? portDescription
                : portId;
    }

    /** The value of the metric; empty where it lacks a part. */
    String peer() {
        return device().isEmpty() || port().isEmpty() ? "" : device() + "|" + port();
    }

    /** The value of the metric; empty where it would say no more than {@link #peer}. */
    String peerId() {
        String id = (chassisId.isEmpty() ? device() : chassisId.replace('|', '_')) + "|" + portId;
        return peer().isEmpty() || portId.isEmpty() || id.equals(peer()) ? "" : id;
    }

    /** Capabilities alone cannot tell: a host that runs containers says that it is a bridge and a router. */
    boolean isSwitch() {
        if (HOST_SYSTEM.matcher(systemDescription).find()
                || HOST_NIC.matcher(port()).matches()) {
            return false;
        }
        // A NIC's own firmware sends a MAC and little else.
        return capabilities == 0
                ? !systemName.isEmpty() && !Spelling.isMac(port())
                : (capabilities & BRIDGE_OR_ROUTER) != 0;
    }
}
