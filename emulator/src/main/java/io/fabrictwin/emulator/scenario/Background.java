package io.fabrictwin.emulator.scenario;

import io.fabrictwin.formats.yaml.YamlSection;

/**
 * Poisson traffic from every port, each message to another port at random.
 *
 * @param load the share of each port's speed, from 0 to 1
 */
public record Background(double load, long messageBytes, int trafficClass) {
    public static final Background NONE = new Background(0, 4096, 0);

    static Background read(YamlSection yaml) {
        return new Background(yaml.number("load", 0, 0, 0.99), Units.bytes(yaml, "size", NONE.messageBytes), (int)
                yaml.integer("class", 0, 0, Scenario.CLASSES - 1));
    }
}
