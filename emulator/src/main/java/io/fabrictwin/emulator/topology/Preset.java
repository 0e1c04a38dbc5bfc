package io.fabrictwin.emulator.topology;

import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.Arrays;
import java.util.List;

/** The built-in fabrics. A box is one device, and a cable one link. */
public enum Preset {
    SMALL("small", new Shape(1, 8, 4, 100_000_000_000L, 4, 2, 0, 57_250_000_000L)),
    DDC_1280("ddc-1280", new Shape(1, 20, 64, 200_000_000_000L, 20, 2, 0, Preset.CABLE_400G_BPS)),
    DDC_4608("ddc-4608", new Shape(1, 256, 18, 800_000_000_000L, 40, 1, 0, Preset.CABLE_400G_BPS)),
    DDC_32K("ddc-32k", new Shape(14, 128, 18, 800_000_000_000L, 40, 1, 7, Preset.CABLE_400G_BPS));

    /** Eight lanes, each with 45.8 of its 53.125 Gb/s left for payload. */
    private static final long CABLE_400G_BPS = 366_400_000_000L;

    private final String label;

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final Shape shape;

    Preset(String label, Shape shape) {
        this.label = label;
        this.shape = shape;
    }

    public static Preset named(String label) {
        for (Preset preset : values()) {
            if (preset.label.equals(label)) {
                return preset;
            }
        }
        throw new BadInputException(Text.quote(label) + " is not one of the presets " + String.join(", ", labels()));
    }

    public static List<String> labels() {
        return Arrays.stream(values()).map(Preset::label).toList();
    }

    public String label() {
        return label;
    }

    public Shape shape() {
        return shape;
    }

    public Wiring wiring() {
        return shape.wiring();
    }

    public Topology topology() {
        return new Topology(wiring());
    }
}
