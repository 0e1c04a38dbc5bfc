package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.snmp4j.smi.Counter32;
import org.snmp4j.smi.Counter64;
import org.snmp4j.smi.Gauge32;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.TimeTicks;
import org.snmp4j.smi.Variable;

/** The system group and IF-MIB. As on real boxes, it has the ports to hosts, and no fabric link. */
final class InterfacesMib implements Mib {
    private static final String SYSTEM = "1.3.6.1.2.1.1.";
    private static final String IF_ENTRY = "1.3.6.1.2.1.2.2.1.";
    private static final String IF_X_ENTRY = "1.3.6.1.2.1.31.1.1.1.";
    private static final int ETHERNET_CSMACD = 6;
    private static final long MAX_32 = 0xFFFF_FFFFL;

    private final String description;
    private final String objectId;
    private final IntUnaryOperator ifIndexOfPlace;
    private final List<Column> columns = new ArrayList<>();

    /** A column of a table whose index begins with ifIndex, and goes on with {@code suffix}. */
    record Column(OID oid, OID suffix, Function<Row, Variable> reading) {
        static Column of(String oid, Function<Row, Variable> reading) {
            return new Column(new OID(oid), new OID(), reading);
        }

        static Column counter64(String oid, Metric metric, int... suffix) {
            return new Column(new OID(oid), new OID(suffix), port -> new Counter64(port.number(metric)));
        }

        static Column counter32(String oid, Metric metric) {
            return of(oid, port -> new Counter32(port.number(metric) & MAX_32));
        }
    }

    InterfacesMib(
            String description,
            String objectId,
            Function<Row, String> spelling,
            IntUnaryOperator ifIndexOfPlace,
            Column... vendors) {
        this.description = description;
        this.objectId = objectId;
        this.ifIndexOfPlace = ifIndexOfPlace;
        columns.addAll(List.of(
                Column.of(IF_ENTRY + 1, port -> new Integer32(ifIndex(port))),
                Column.of(IF_ENTRY + 2, port -> new OctetString(spelling.apply(port))),
                Column.of(IF_ENTRY + 3, port -> new Integer32(ETHERNET_CSMACD)),
                Column.of(IF_ENTRY + 5, port -> new Gauge32(Math.min(MAX_32, port.number(Metric.SPEED_BPS)))),
                Column.of(IF_ENTRY + 7, port -> new Integer32(port.isShut() ? 2 : 1)),
                Column.of(IF_ENTRY + 8, port -> new Integer32(port.is(Metric.UP) ? 1 : 2)),
                Column.counter32(IF_ENTRY + 10, Metric.IN_BYTES),
                Column.counter32(IF_ENTRY + 14, Metric.CRC_ERRORS),
                Column.counter32(IF_ENTRY + 16, Metric.OUT_BYTES),
                Column.of(IF_X_ENTRY + 1, port -> new OctetString(spelling.apply(port))),
                Column.counter64(IF_X_ENTRY + 6, Metric.IN_BYTES),
                Column.counter64(IF_X_ENTRY + 10, Metric.OUT_BYTES),
                Column.of(IF_X_ENTRY + 15, port -> new Gauge32(port.number(Metric.SPEED_BPS) / 1_000_000))));
        columns.addAll(List.of(vendors));
    }

    @Override
    public NavigableMap<OID, Variable> variables(Frame frame) {
        Row device = new Row(frame, frame.readings(Kind.DEVICE), 0);
        long uptimeTicks = device.number(Metric.UPTIME_S) * 100 + device.timeNs() / 10_000_000 % 100;
        List<Row> ports = Row.all(frame, Kind.PORT);
        NavigableMap<OID, Variable> variables = new TreeMap<>();
        variables.put(new OID(SYSTEM + "1.0"), new OctetString(description));
        variables.put(new OID(SYSTEM + "2.0"), new OID(objectId));
        variables.put(new OID(SYSTEM + "3.0"), new TimeTicks(uptimeTicks & MAX_32));
        variables.put(new OID(SYSTEM + "5.0"), new OctetString(frame.device()));
        variables.put(new OID("1.3.6.1.2.1.2.1.0"), new Integer32(ports.size()));
        for (Column column : columns) {
            for (Row port : ports) {
                OID oid = new OID(column.oid()).append(ifIndex(port)).append(column.suffix());
                variables.put(oid, column.reading().apply(port));
            }
        }
        return variables;
    }

    private int ifIndex(Row port) {
        return ifIndexOfPlace.applyAsInt(port.index());
    }
}
