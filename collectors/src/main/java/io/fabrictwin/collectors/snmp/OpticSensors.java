package io.fabrictwin.collectors.snmp;

import io.fabrictwin.schemas.catalogue.Aliases;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.names.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.OID;

/**
 * The sensors in a box's ENTITY-MIB that belong to optics. A sensor does where an entity that holds it is named for a port:
 * by its own name, or by a description such as {@code Xcvr for Ethernet1}.
 */
record OpticSensors(SensorMib mib, List<Sensor> sensors) {
    static final OpticSensors NONE = new OpticSensors(SensorMib.STANDARD, List.of());

    private static final String ENTITY = "1.3.6.1.2.1.47.1.1.1.1.";
    private static final OID DESCRIPTION = new OID(ENTITY + 2);
    private static final OID CONTAINED_IN = new OID(ENTITY + 4);
    private static final OID NAME = new OID(ENTITY + 7);
    private static final OID SERIAL = new OID(ENTITY + 11);
    private static final OID MODEL = new OID(ENTITY + 13);

    private static final int AMPERES = 5;
    private static final int WATTS = 6;
    private static final int CELSIUS = 8;
    private static final int DBM = 14;
    private static final int SCALE_OF_UNITS = 9;

    private static final Pattern LANE = Pattern.compile("(?i)\\blane (\\d{1,2})\\b");
    private static final Pattern RECEIVES = Pattern.compile("(?i)\\b(rx|receive)\\b");
    private static final Pattern SENDS = Pattern.compile("(?i)\\b(tx|transmit)\\b");

    /** The entity that is the optic, and how it calls its port. */
    record Module(String port, String called, String serial, String part) {}

    /**
     * One reading of one lane.
     *
     * @param unit what a value of 1 is, in the unit of its type
     */
    record Sensor(
            OID index,
            Module module,
            int lane,
            Metric metric,
            boolean isInWatts,
            double unit,
            SensorMib.Limits limits) {
        /** As the catalogue has it. */
        long convert(long value) {
            double milli = 1000 * unit * (double) value;
            return FixedPoint.of(
                    isInWatts
                            ? Math.max(FixedPoint.DARK_DBM, 10 * Math.log10(Math.max(0, milli)))
                            : metric == Metric.BIAS_MA ? milli : unit * (double) value);
        }
    }

    /** A box with no sensors is asked for nothing more. */
    static OpticSensors read(Agent agent, Walker walker, Survey survey, Consumer<String> problems) throws IOException {
        Walker.Table types = walker.walk(agent, List.of(SensorMib.STANDARD.type(), SensorMib.CISCO.type()));
        SensorMib mib = types.column(SensorMib.CISCO.type()).rows().isEmpty() ? SensorMib.STANDARD : SensorMib.CISCO;
        if (types.column(mib.type()).rows().isEmpty()) {
            return NONE;
        }
        List<OID> columns =
                new ArrayList<>(List.of(DESCRIPTION, CONTAINED_IN, NAME, SERIAL, MODEL, mib.scale(), mib.precision()));
        columns.addAll(mib.thresholdColumns());
        Walker.Table table = walker.walk(agent, columns);
        Stream.concat(types.problems().stream(), table.problems().stream())
                .limit(1)
                .forEach(problems);
        Map<String, String> ports = portsByName(survey);
        Map<Integer, SensorMib.Limits> limits = mib.limits(table);
        List<Sensor> sensors = new ArrayList<>();
        for (OID index : types.column(mib.type()).rows().keySet()) {
            long type = Objects.requireNonNullElse(types.number(mib.type(), index), 0L);
            Metric metric = metric(type, text(table, index));
            Module module = metric == null ? null : module(table, index, ports);
            Long scale = table.number(mib.scale(), index);
            Long precision = SensorMib.signed(table.value(mib.precision(), index));
            if (metric != null && module != null && scale != null && precision != null) {
                sensors.add(new Sensor(
                        index,
                        module,
                        metric == Metric.TEMPERATURE_C ? LaneName.WHOLE : lane(table, index, module),
                        metric,
                        type == WATTS,
                        Math.pow(10, 3.0 * (double) (scale - SCALE_OF_UNITS) - (double) Math.max(0, precision)),
                        limits.getOrDefault(index.get(0), new SensorMib.Limits(null, null))));
            }
        }
        return new OpticSensors(mib, sensors);
    }

    private static @Nullable Metric metric(long type, String text) {
        if (type == WATTS || type == DBM) {
            return RECEIVES.matcher(text).find()
                    ? Metric.RX_POWER_DBM
                    : SENDS.matcher(text).find() ? Metric.TX_POWER_DBM : null;
        }
        return type == AMPERES ? Metric.BIAS_MA : type == CELSIUS ? Metric.TEMPERATURE_C : null;
    }

    /** A cage that is broken out goes by its first port. */
    private static Map<String, String> portsByName(Survey survey) {
        Map<String, String> ports = new HashMap<>();
        survey.ports().values().forEach(port -> ports.put(port.name(), port.name()));
        for (Survey.Port port : survey.ports().values()) {
            Aliases.split(port.aliases()).stream()
                    .filter(Spelling::isPortName)
                    .forEach(alias -> ports.putIfAbsent(alias, port.name()));
        }
        survey.ports().values().stream()
                .filter(port -> port.name().endsWith("/1"))
                .forEach(port ->
                        ports.putIfAbsent(port.name().substring(0, port.name().length() - 2), port.name()));
        return ports;
    }

    /** The sensor's parent, or the one above where that is a lane. */
    private static @Nullable Module module(Walker.Table table, OID sensor, Map<String, String> ports) {
        OID parent = parent(table, sensor);
        OID entity = LANE.matcher(text(table, parent)).find() ? parent(table, parent) : parent;
        String description = table.text(DESCRIPTION, entity);
        for (String called : List.of(description.replaceFirst(".* for ", ""), table.text(NAME, entity))) {
            String port = ports.get(called);
            if (port != null) {
                return new Module(port, called, table.text(SERIAL, entity), table.text(MODEL, entity));
            }
        }
        return null;
    }

    /** SONiC writes the lane after the port's name, with a slash. */
    private static int lane(Walker.Table table, OID sensor, Module module) {
        Matcher named = LANE.matcher(text(table, sensor) + " " + text(table, parent(table, sensor)));
        if (named.find()) {
            return Integer.parseInt(named.group(1));
        }
        Matcher appended = Pattern.compile(".* for " + Pattern.quote(module.called()) + "/(\\d{1,2})")
                .matcher(table.text(DESCRIPTION, sensor));
        return appended.matches() ? Integer.parseInt(appended.group(1)) : LaneName.WHOLE;
    }

    private static OID parent(Walker.Table table, OID entity) {
        return new OID(new int[] {
            Objects.requireNonNullElse(table.number(CONTAINED_IN, entity), 0L).intValue()
        });
    }

    private static String text(Walker.Table table, OID entity) {
        return table.text(NAME, entity) + " " + table.text(DESCRIPTION, entity);
    }
}
