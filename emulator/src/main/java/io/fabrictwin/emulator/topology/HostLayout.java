package io.fabrictwin.emulator.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import java.util.List;

/**
 * The hosts on a fabric's ports. A host has the same port on {@code rails} leaves in a row, and a GPU and a NIC for each.
 * Hosts are numbered across the leaves first, as jobs are placed.
 *
 * @param rails 0 where the scenario names no hosts
 */
public record HostLayout(int rails, int leaves, int portsPerLeaf) {
    public static final HostLayout NONE = new HostLayout(0, 0, 0);

    public int count() {
        return rails == 0 ? 0 : leaves / rails * portsPerLeaf;
    }

    public String name(int host) {
        String number = Integer.toString(host + 1);
        return "gpu-" + "0".repeat(Math.max(0, 3 - number.length())) + number;
    }

    public int port(int host, int rail) {
        int groups = leaves / rails;
        return (host % groups * rails + rail) * portsPerLeaf + host / groups;
    }

    public int hostOf(int port) {
        return port % portsPerLeaf * (leaves / rails) + port / portsPerLeaf / rails;
    }

    public int railOf(int port) {
        return port / portsPerLeaf % rails;
    }

    public static String nic(int rail) {
        return "eth" + rail;
    }

    /** What LLDP hears on a port. */
    public Endpoint neighbour(int port) {
        return new Endpoint(name(hostOf(port)), nic(railOf(port)));
    }

    public List<String> namesOn(List<Integer> ports) {
        return ports.stream().map(this::hostOf).distinct().map(this::name).toList();
    }
}
