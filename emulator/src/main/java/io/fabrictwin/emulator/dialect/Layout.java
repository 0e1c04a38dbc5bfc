package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which devices share a box.
 *
 * @param isChassis whether one box holds them all, whatever the numbers say
 */
public record Layout(int leavesPerBox, int elementsPerBox, boolean isChassis) {
    public static final Layout ONE_CHIP_PER_BOX = new Layout(1, 1, false);
    public static final Layout CHASSIS = new Layout(1, 1, true);
    private static final int MAX_CHIPS = 32;

    public Layout {
        if (Math.min(leavesPerBox, elementsPerBox) < 1 || Math.max(leavesPerBox, elementsPerBox) > MAX_CHIPS) {
            throw new BadInputException("a box has from 1 to " + MAX_CHIPS + " ASICs");
        }
    }

    /** Leaves first. A box with one chip has that device's name; the others are {@code lc-N} and {@code sup-N}. */
    List<Box> boxes(Topology topology) {
        if (isChassis) {
            return List.of(new Box(
                    "chassis", IntStream.range(0, topology.devices()).boxed().toList()));
        }
        List<Box> boxes = new ArrayList<>(group(topology, 0, topology.leaves(), leavesPerBox, "lc-"));
        boxes.addAll(group(topology, topology.leaves(), topology.devices(), elementsPerBox, "sup-"));
        return boxes;
    }

    private static List<Box> group(Topology topology, int from, int to, int chips, String stem) {
        List<Box> boxes = new ArrayList<>();
        for (int first = from; first < to; first += chips) {
            List<Integer> devices =
                    IntStream.range(first, Math.min(to, first + chips)).boxed().toList();
            boxes.add(new Box(devices.size() == 1 ? topology.deviceName(first) : stem + boxes.size(), devices));
        }
        return boxes;
    }
}
