package io.fabrictwin.collectors.gnmi.decode;

import static io.fabrictwin.collectors.gnmi.decode.Notes.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.gnmi.wire.TypedValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordingMapperTest {
    private final Seen seen = new Seen();
    private final RecordingMapper mapper = new RecordingMapper(null, seen::accept);

    @ParameterizedTest
    @CsvSource({
        "interface_name, , /interfaces/interface/state/counters/in-octets",
        "interface_name, , openconfig:/openconfig-interfaces:interfaces/interface//state/counters/in-octets",
        "name, /interfaces/interface/state/counters, in_octets",
        "name, openconfig:/interfaces/interface/state/counters, state/counters/in_octets",
        "name, /interfaces/interface, in_octets",
        "/interfaces/interface/name, , in_octets",
        "name, , counters/in_octets"
    })
    void tagsAreKeysAgain(String tag, @Nullable String path, String field) {
        Map<String, String> tags = new HashMap<>(Map.of(tag, "e1", "source", "box"));
        if (path != null) {
            tags.put("path", path);
        }
        assertThat(event(tags, Map.of(field, "7"))).containsExactly(Map.entry("box port e1 in_bytes", "7"));
    }

    @Test
    void aSubinterfaceIsNotTakenForItsPort() {
        event(Map.of("name", "e1", "index", "0"), Map.of("in_octets", 7));
        event(Map.of("name", "e1", "path", "/interfaces/interface/subinterfaces"), Map.of("in_octets", 7));
        assertThat(seen.values()).isEmpty();
        assertThat(mapper.warnings()).singleElement().asString().startsWith("no profile maps 2 values");
    }

    @Test
    void flattenedListsFindTheirKeysAmongTheirValues() {
        assertThat(event(
                        Map.of(),
                        Map.of(
                                "/links/link.0/name",
                                "f1",
                                "/links/link.0/state/flaps",
                                3,
                                "/links/link.1/name",
                                "f2",
                                "/links/link.1/state/flaps",
                                4)))
                .isEqualTo(Map.of("box link f1 flaps", "3", "box link f2 flaps", "4"));
    }

    @Test
    void severalKeysOfOneElementAreFoundAndADeleteIsApplied() {
        Map<String, String> tags = Map.of("voq_egress-device", "ncp-1", "egress_port", "e1", "class", "0");
        assertThat(event(tags, Map.of("fabric-twin:/voqs/voq/state/out-bytes", 5)))
                .containsKey("box voq ncp-1|e1|0 out_bytes");
        mapper.event("box", T0, T0, "", tags, Map.of(), List.of("/voqs/voq"));
        mapper.flush();
        assertThat(seen.gone()).containsExactly("ncp-1|e1|0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '~',
            quoteCharacter = '`',
            value = {
                "Ethernet68~{'$':'7'}~port Ethernet68",
                "Ethernet68/$~'7'~port Ethernet68",
                "Ethernet68/1~{'$':'7'}~port Ethernet68/1",
                "Ethernet*~{'Ethernet1/5':{'$':'7'}}~port Ethernet1/5",
                "Ethernet*/$~{'Ethernet4':{'$':'7'}}~port Ethernet4",
                "PORT0~{'$':'7'}~link PORT0",
                "PORT0-asic1~{'$':'7'}~link PORT0-asic1",
                "PORT*~{'PORT3':{'$':'7'}}~link PORT3"
            })
    void eachFormOfSonicsVirtualPathsIsRead(String path, String value, String subject) {
        String field = "SAI_PORT_STAT_IF_IN_OCTETS";
        mapper.notification(
                "box",
                T0,
                Notes.note(T0, "/COUNTERS", path.replace("$", field), Notes.json(value.replace("$", field))));
        mapper.flush();

        assertThat(seen.latest()).isEqualTo(Map.of("box " + subject + " in_bytes", "7"));
    }

    @Test
    void flattenedAliasesKeepTheirLanesApart() {
        assertThat(event(
                        Map.of(),
                        Map.of(
                                "/COUNTERS/Ethernet*/Ethernet1/1/SAI_PORT_STAT_IF_IN_OCTETS",
                                "1",
                                "/COUNTERS/Ethernet*/Ethernet1/5/SAI_PORT_STAT_IF_IN_OCTETS",
                                "5",
                                "/COUNTERS/Ethernet2/3/SAI_PORT_STAT_IF_IN_OCTETS",
                                "3")))
                .isEqualTo(Map.of(
                        "box port Ethernet1/1 in_bytes",
                        "1",
                        "box port Ethernet1/5 in_bytes",
                        "5",
                        "box port Ethernet2/3 in_bytes",
                        "3"));
    }

    @Test
    void countersThatNothingNamesAreGivenAsAnExample() {
        event(Map.of(), Map.of("/COUNTERS/oid:0x1/SAI_PORT_STAT_IF_IN_OCTETS", "1"));

        assertThat(mapper.warnings())
                .singleElement()
                .asString()
                .contains("such as /COUNTERS/*, for entries that nothing names");
    }

    private Map<String, String> event(Map<String, String> tags, Map<String, Object> fields) {
        Map<String, TypedValue> values = new LinkedHashMap<>();
        fields.forEach((name, value) -> values.put(name, Notes.value(value)));
        mapper.event("box", T0, T0, "ports", tags, values, List.of());
        mapper.flush();
        return seen.latest();
    }
}
