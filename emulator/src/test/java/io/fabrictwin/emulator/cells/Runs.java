package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Short ways to run a scenario that is written out in a test. */
final class Runs {
    private Runs() {}

    static Scenario scenario(String yaml) {
        return ScenarioFile.parse("scenario", yaml);
    }

    static Outcome byCell(String yaml) {
        return Simulation.of(scenario(yaml), Detail.CELL).run();
    }

    static Outcome byCredit(String yaml) {
        return Simulation.of(scenario(yaml), Detail.CREDIT).run();
    }

    /** A run with all that it wrote. */
    record Recorded(Outcome outcome, List<Telemetry> telemetry, List<TruthWindow> truth) {

        static Recorded of(String yaml, Detail detail) {
            List<Telemetry> telemetry = new ArrayList<>();
            List<TruthWindow> truth = new ArrayList<>();
            Outcome outcome = Simulation.of(scenario(yaml), detail).record(telemetry::add, truth::add, done -> {});
            return new Recorded(outcome, telemetry, truth);
        }

        List<Frame> frames(String device) {
            return telemetry.stream()
                    .flatMap(item -> item instanceof Frame frame ? Stream.of(frame) : Stream.empty())
                    .filter(frame -> frame.device().equals(device))
                    .toList();
        }

        /** Every sample of one metric of one row. */
        List<Long> series(String device, Kind kind, String name, Metric metric) {
            return frames(device).stream()
                    .map(frame -> frame.readings(kind))
                    .flatMap(table -> IntStream.range(0, table.rows())
                            .filter(row -> table.name(row).equals(name))
                            .mapToObj(row -> table.number(row, metric)))
                    .toList();
        }

        /** One metric of every row, in the device's last frame. */
        LongStream last(String device, Kind kind, Metric metric) {
            List<Frame> frames = frames(device);
            Readings table = frames.get(frames.size() - 1).readings(kind);
            return IntStream.range(0, table.rows()).mapToLong(row -> table.number(row, metric));
        }
    }
}
