package io.fabrictwin.emulator.dialect.model;

import java.util.List;

/** Devices that share one management address. Each is one of its chips. */
public record Box(String name, List<Integer> devices) {
    public Box {
        devices = List.copyOf(devices);
    }
}
