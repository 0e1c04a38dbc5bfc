package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Answers;
import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.schemas.telemetry.Frame;
import io.grpc.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The gNMI server of an NCS 5500 under IOS XR 24.1. Each line card has two NPUs. The fabric cards are in the models of the
 * system's admin plane, which are not served: they show only as the far ends of links.
 */
public final class IosXrModel implements GnmiModel {
    private static final List<Encoding> ENCODINGS = List.of(Encoding.JSON_IETF, Encoding.ASCII, Encoding.PROTO);
    private static final int CHIPS_PER_CARD = 2;
    private static final int FIRST_FABRIC_SLOT = 21;
    private static final Map<Long, PortType> PORT_TYPES = Map.of(
            10L,
            new PortType("TenGigE", "Te"),
            25L,
            new PortType("TwentyFiveGigE", "TF"),
            40L,
            new PortType("FortyGigE", "Fo"),
            200L,
            new PortType("TwoHundredGigE", "TH"),
            400L,
            new PortType("FourHundredGigE", "FH"),
            800L,
            new PortType("EightHundredGigE", "EH"));
    private static final PortType USUAL_PORT = new PortType("HundredGigE", "Hu");

    private final Map<Integer, IosXrTree> npus = new HashMap<>();
    private final TreeModel tree;

    private record PortType(String name, String shortName) {}

    public IosXrModel(Numbering numbering, Box box, boolean withIdleVoqs) {
        tree = new TreeModel(
                Answers.capabilities(
                        "0.8.0",
                        ENCODINGS,
                        OpenConfigTree.withModels(
                                "Cisco Systems, Inc.", IosXrTree.DRIVER, IosXrTree.NPU_STATS, IosXrTree.PLATFORM)),
                ServerRules.of(TreeModel.SUBSCRIPTIONS, ServerRules.UNLIMITED, ServerRules.Habit.ERRORS_IN_RESPONSE),
                TreeModel.FASTEST_NS,
                TreeModel.byDevice(
                        box,
                        device -> device >= numbering.topology.leaves()
                                ? List.of()
                                : npus.computeIfAbsent(device, unused -> new IosXrTree(numbering, device, withIdleVoqs))
                                        .branches()));
    }

    public static String portName(Numbering numbering, int port) {
        return type(numbering, port).name() + location(numbering, port);
    }

    static String shortPortName(Numbering numbering, int port) {
        return type(numbering, port).shortName() + location(numbering, port);
    }

    static int slot(Numbering numbering, int device) {
        int leaves = numbering.topology.leaves();
        return device < leaves
                ? device / CHIPS_PER_CARD
                : Math.max(FIRST_FABRIC_SLOT, leaves) + (device - leaves) / CHIPS_PER_CARD;
    }

    /** A chip's number on its card. */
    static int instance(Numbering numbering, int device) {
        int leaves = numbering.topology.leaves();
        return (device < leaves ? device : device - leaves) % CHIPS_PER_CARD;
    }

    private static PortType type(Numbering numbering, int port) {
        return PORT_TYPES.getOrDefault(numbering.topology.portSpeedBps(port) / OpenConfigTree.GIGABIT_BPS, USUAL_PORT);
    }

    private static String location(Numbering numbering, int port) {
        int leaf = numbering.topology.leafOf(port);
        return "0/" + slot(numbering, leaf) + "/0/"
                + (port - numbering.topology.firstPort(leaf - instance(numbering, leaf)));
    }

    @Override
    public CapabilityResponse capabilities() {
        return tree.capabilities();
    }

    @Override
    public ServerRules rules() {
        return tree.rules();
    }

    @Override
    public SubscriptionList accept(SubscriptionList request) {
        return tree.accept(request);
    }

    /** A path's origin is the name of its model. */
    @Override
    public Selection select(Query query) {
        String origin = query.path().getOrigin();
        if (!query.prefix().equals(Path.getDefaultInstance())
                && !query.prefix().getOrigin().equals(origin)) {
            throw Status.INTERNAL
                    .withDescription("prefix and path origins do not match")
                    .asRuntimeException();
        }
        if (capabilities().getSupportedModelsList().stream()
                .noneMatch(model -> model.getName().equals(origin))) {
            throw Status.INVALID_ARGUMENT
                    .withDescription(origin + ":Invalid sensor path")
                    .asRuntimeException();
        }
        return tree.select(query);
    }

    @Override
    public void tick(Snapshot now) {
        npus.forEach((device, npu) -> {
            Frame frame = now.frame(device);
            if (frame != null) {
                npu.poll(frame);
            }
        });
    }
}
