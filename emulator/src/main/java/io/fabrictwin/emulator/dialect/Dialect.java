package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.fboss.FbossBox;
import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.sonic.SonicDatabases;
import io.fabrictwin.emulator.dialect.sonic.SonicModel;
import io.fabrictwin.emulator.dialect.yang.EosModel;
import io.fabrictwin.emulator.dialect.yang.IosXrModel;
import io.fabrictwin.emulator.dialect.yang.NativeTree;
import io.fabrictwin.emulator.dialect.yang.SrLinuxTree;
import io.fabrictwin.emulator.dialect.yang.VoqDeletes;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.List;
import java.util.function.IntFunction;

/** The system that a box passes for. The vendors' are written from their published source and models, not from a box. */
public enum Dialect {
    /** Live depths, watermarks and credits at every sample, which no real box gives. */
    NATIVE,
    SONIC,
    EOS,
    IOSXR,
    SRLINUX,
    /** It has neither gNMI nor SNMP: see {@link FbossBox}. */
    FBOSS;

    /** Which of the VOQs that no job uses a box reports. */
    public enum IdleVoqs {
        /** As a real box does. */
        ALL,
        /** For long runs, since they are most of the work and say nothing. */
        NONE
    }

    /** How its boxes hold their chips unless told otherwise. */
    public Layout usualLayout() {
        return this == IOSXR || this == SRLINUX ? Layout.CHASSIS : Layout.ONE_CHIP_PER_BOX;
    }

    /** Whether its boxes report how long packets wait. */
    public boolean timesPackets() {
        return this == EOS || this == FBOSS;
    }

    /** What its boxes call each port, in its usual layout. */
    public IntFunction<String> portNames(Topology topology) {
        Numbering numbering = new Numbering(topology, usualLayout().boxes(topology));
        return port -> switch (this) {
            case NATIVE -> topology.portName(port);
            case SONIC -> SonicDatabases.portName(numbering.place(port));
            case EOS -> EosModel.portName(numbering, port);
            case IOSXR -> IosXrModel.portName(numbering, port);
            case SRLINUX -> SrLinuxTree.portName(numbering, port);
            case FBOSS -> FbossBox.portName(numbering, port);
        };
    }

    /** Throws where its boxes cannot hold their chips so. */
    public void check(Layout layout) {
        if (!layout.equals(usualLayout())
                && !(this == EOS && layout.equals(Layout.CHASSIS))
                && (this != SONIC || layout.isChassis())) {
            throw new BadInputException(
                    "only sonic takes a number of ASICs for each box, and only eos, iosxr and srlinux can be one chassis");
        }
    }

    /** Leaves first. Their gNMI servers share state, and are all for the same thread. Not for {@link #FBOSS}. */
    public List<EmulatedBox> boxes(Topology topology, Layout layout, IdleVoqs idleVoqs) {
        check(layout);
        List<Box> boxes = layout.boxes(topology);
        Numbering numbering = new Numbering(topology, boxes);
        boolean withIdleVoqs = idleVoqs == IdleVoqs.ALL;
        VoqDeletes deletes = new VoqDeletes(numbering);
        return boxes.stream()
                .map(box -> {
                    GnmiModel gnmi = switch (this) {
                        case NATIVE -> NativeTree.model(box);
                        case SONIC -> new SonicModel(numbering, box, withIdleVoqs);
                        case EOS -> new EosModel(numbering, box, deletes);
                        case IOSXR -> new IosXrModel(numbering, box, withIdleVoqs);
                        case SRLINUX -> SrLinuxTree.model(numbering, box);
                        case FBOSS -> throw new IllegalStateException("FBOSS has no gNMI server");
                    };
                    return new EmulatedBox(box, gnmi, new BoxMib(box, device -> mib(numbering, device)));
                })
                .toList();
    }

    private Mib mib(Numbering numbering, int device) {
        return switch (this) {
            case NATIVE -> Mibs.nativeMib(numbering.topology.role(device));
            case SONIC -> Mibs.sonic(numbering, device);
            case EOS -> Mibs.eos(numbering, device);
            case IOSXR ->
                Mibs.plain(
                        "Cisco IOS XR Software, Version 24.1.1",
                        numbering,
                        device,
                        port -> IosXrModel.portName(numbering, port));
            case SRLINUX ->
                Mibs.plain("SRLinux-v25.3.1", numbering, device, port -> SrLinuxTree.portName(numbering, port));
            case FBOSS -> throw new IllegalStateException("FBOSS has no SNMP agent");
        };
    }
}
