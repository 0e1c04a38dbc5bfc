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
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The gNMI server of Arista EOS 4.36. */
public final class EosModel implements GnmiModel {
    public static final int LOSSLESS_PRIORITY = 3;
    private static final List<Encoding> ENCODINGS = List.of(Encoding.JSON, Encoding.JSON_IETF, Encoding.ASCII);
    /** Line cards are numbered from here. */
    private static final int FIRST_SLOT = 3;

    private final Box box;
    private final VoqDeletes deletes;
    private final LanzRecords lanz;
    private final Map<Integer, EosTree> chips = new HashMap<>();
    private final TreeModel tree;

    public EosModel(Numbering numbering, Box box, VoqDeletes deletes) {
        this.box = box;
        this.deletes = deletes;
        lanz = new LanzRecords(numbering, box);
        tree = new TreeModel(
                Answers.capabilities(
                        "0.7.0",
                        ENCODINGS,
                        OpenConfigTree.withModels(
                                "Arista Networks <http://arista.com/>", EosTree.SERDES, LanzRecords.MODULE)),
                ServerRules.of(TreeModel.SUBSCRIPTIONS, ServerRules.UNLIMITED),
                TreeModel.FASTEST_NS,
                TreeModel.byDevice(
                        box,
                        device -> chips.computeIfAbsent(device, unused -> new EosTree(numbering, device, deletes))
                                .branches()));
    }

    public static String portName(Numbering numbering, int port) {
        int leaf = numbering.topology.leafOf(port);
        int number = port - numbering.topology.firstPort(leaf) + 1;
        return "Ethernet" + (isInChassis(numbering, leaf) ? slot(numbering, leaf) + "/" : "") + number + "/1";
    }

    /** How separate boxes name each other's chips is not public. Here a box's only chip has the box's name. */
    static String chipName(Numbering numbering, int device) {
        if (!isInChassis(numbering, device)) {
            return numbering.box(device).name();
        }
        return (numbering.topology.role(device) == Role.LEAF ? "Jericho" : "Ramon") + slot(numbering, device) + "/0";
    }

    /** Each chip of a chassis has a card of its own. */
    static int slot(Numbering numbering, int device) {
        int leaves = numbering.topology.leaves();
        return device < leaves ? FIRST_SLOT + device : device - leaves + 1;
    }

    static boolean isInChassis(Numbering numbering, int device) {
        return numbering.box(device).devices().size() > 1;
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

    /** A subscription gets typed leaves whatever its encoding, each stamped with the time of its last change. */
    @Override
    public Selection select(Query query) {
        tree.checkEncoding(query.encoding());
        Selection leaves = query.rpc() == Query.Rpc.GET
                ? tree.select(query)
                : new TreeSelection(
                        tree.branches(),
                        new Query(query.prefix(), query.path(), Encoding.PROTO, query.rpc()),
                        TreeSelection.Stamps.LAST_CHANGE);
        Selection records = lanz.select(query);
        return (now, changesOnly, out) -> {
            leaves.send(now, changesOnly, out);
            if (box.devices().stream().anyMatch(device -> now.frame(device) != null)) {
                records.send(now, changesOnly, out);
            }
        };
    }

    @Override
    public void tick(Snapshot now) {
        chips.forEach((device, chip) -> {
            Frame frame = now.frame(device);
            if (frame != null) {
                chip.poll(frame);
                lanz.poll(frame);
                deletes.poll(device, frame);
            }
        });
    }
}
