package io.fabrictwin.benchmarks.grafana;

import static io.fabrictwin.benchmarks.grafana.DemoStore.between;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Every shipped query, expanded as the plugin does and run as the read-only user. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardsTest {
    private static final Selection WHOLE_RUN = between(0, DemoStore.SECONDS);
    private static final Pattern LINKED_FIELD = Pattern.compile("\\$\\{__data\\.fields\\.(\\w+)");

    @TempDir
    static Path folder;

    private static DemoStore store;
    private static Viewer viewer;
    private static List<ShippedQuery> queries;

    @BeforeAll
    static void storeTheDemo() throws IOException {
        store = new DemoStore(folder);
        viewer = new Viewer(store.reader());
        queries = ShippedQuery.readAll(DemoStore.GRAFANA);
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    @TestFactory
    Stream<DynamicTest> eachQueryAnswersInItsShapeForAllOneAndSeveralValues() {
        List<Selection> selections = List.of(
                WHOLE_RUN,
                WHOLE_RUN.with("device", "ncp-3").with("port", "eth-0").with("host", "gpu-002"),
                WHOLE_RUN.with("device", "ncp-2", "ncp-3", "it's").with("port", "eth-0", "eth-1"));
        Set<String> tried = new HashSet<>();
        return queries.stream()
                .filter(query -> query.use() != ShippedQuery.Use.ALERT)
                .map(query -> dynamicTest(query.toString(), () -> {
                    for (Selection selection : selections) {
                        String sql = selection.expand(query.sql());
                        if (tried.add(sql)) {
                            Viewer.Answer answer = viewer.ask(sql);
                            assertThat(answer.rows()).as(sql).isNotEmpty();
                            assertShape(query, answer);
                        }
                    }
                }));
    }

    @Test
    void theScriptedFaultsShow() throws Exception {
        assertThat(texts("overview: Health", between(0, 10), "health")).containsExactly("healthy");
        assertThat(texts("overview: Health", between(0, 20), "health")).containsExactly("degraded");
        assertThat(texts("overview: Links not up now", between(0, 20), "links")).containsExactly("1");
        assertThat(texts("latency: Incidents", WHOLE_RUN, "title"))
                .contains(
                        "link_down ncp-3|fab-2",
                        "device_down ncf-3",
                        "slow_receiver ncp-2|eth-0",
                        "telemetry_gap ncp-6");
        assertThat(texts("incidents: Failovers", between(28, 50), "subject")).containsExactly("ncf-3");
        assertThat(texts(
                        "incidents: Incidents and their evidence",
                        between(0, 28).with("device", "ncf-1"),
                        "kind"))
                .containsExactly("link_down");
        assertThat(texts("job: Incidents on its ports", WHOLE_RUN, "kind")).contains("slow_receiver");
        assertThat(ask("links: Leaves by elements", between(14, 23)).rows())
                .hasSize(8 * 4)
                .filteredOn(pair -> pair.get("value").asDouble() < 1)
                .extracting(pair ->
                        pair.get("leaf").asText() + " " + pair.get("element").asText() + " " + pair.get("value"))
                .containsExactly("ncp-3 ncf-1 0.5");
        assertThat(ask("links: Cables to replace", between(240, 290))
                        .rows()
                        .get(0)
                        .toString())
                .contains("ncp-5", "fab-1");
        assertThat(ask("latency: The worst ports", between(105, 128))
                        .rows()
                        .get(0)
                        .toString())
                .contains("ncp-2", "eth-0");
        assertThat(texts("what-if: Baseline beside scenario", WHOLE_RUN, "part"))
                .hasSize(9)
                .startsWith("whole fabric");
    }

    @Test
    void theWorstNicAndOpticComeFirstAndLinksLeadToTheConsole() throws Exception {
        JsonNode nic = ask("hosts: The worst NICs", WHOLE_RUN).rows().get(0);
        assertThat(nic.get("host").asText()).isEqualTo("gpu-002");
        assertThat(nic.get("pausing").asDouble()).isEqualTo(0.25);
        assertThat(nic.get("timeouts").isNull()).isTrue();
        assertThat(texts("hosts: Errors of the worst NIC", WHOLE_RUN.with("host", "gpu-002"), "drops"))
                .containsExactly("null", "10", "10", "null", "10", "10");
        assertThat(texts("optics: Optics by margin", WHOLE_RUN, "margin")).startsWith("1.125");
        assertThat(ask("incidents: console", WHOLE_RUN).rows().toString()).contains("https://twin.example.net");
    }

    @Test
    void missingDataLooksMissing() throws Exception {
        Selection later = between(0, DemoStore.SECONDS + 60);
        assertThat(texts("overview: Health", later, "health")).containsExactly("unknown");
        assertThat(ask("overview: Open incidents", later).rows()).isEmpty();

        List<JsonNode> rates = ask(
                        "queues: Offered, credited and sent", between(140, 180).with("device", "ncp-6"))
                .column("sent");

        assertThat(rates.get(0).isNumber() && rates.get(rates.size() - 1).isNumber())
                .isTrue();
        assertThat(rates.get(20).isNull())
                .as("the rate amid the telemetry outage")
                .isTrue();
    }

    @TestFactory
    Stream<DynamicTest> eachRuleFiresWhenItShouldAndNotOnAHealthyFabric() {
        Map<String, Integer> firesAtS = Map.of(
                "fabric-twin-stale",
                DemoStore.SECONDS + 120,
                "fabric-twin-impact",
                120,
                "fabric-twin-fault",
                160,
                "fabric-twin-dropped",
                210);
        return queries.stream()
                .filter(query -> query.use() == ShippedQuery.Use.ALERT)
                .map(rule -> dynamicTest(rule.title(), () -> {
                    assertThat(alerts(rule, 10)).isEmpty();
                    assertThat(alerts(rule, firesAtS.get(rule.owner().get("uid").asText())))
                            .isNotEmpty();
                }));
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void rollupsAnswerOnceTheFinerTierHasExpired() throws Exception {
        Selection minutes = between(0, 360);
        String worstPort =
                ask("latency: The worst ports", minutes).rows().get(0).toString();
        List<JsonNode> p99s = ask("latency: Latency toward each leaf", minutes).column("p99");
        for (String table : List.of("fabric_windows_data", "fabric_minutes_data")) {
            store.expire(table);

            assertThat(ask("latency: The worst ports", minutes).rows().get(0)).hasToString(worstPort);
            assertThat(ask("latency: Latency toward each leaf", minutes)
                            .column("p99")
                            .get(0)
                            .asDouble())
                    .isCloseTo(p99s.get(0).asDouble(), withinPercentage(0.01));
            assertThat(ask("overview: Links not up", minutes).column("links"))
                    .hasSize(table.contains("windows") ? 6 : 1)
                    .first()
                    .hasToString("16");
        }
    }

    private static void assertShape(ShippedQuery query, Viewer.Answer answer) {
        List<String> types = List.copyOf(answer.types().values());
        switch (query.use()) {
            case TIME_SERIES -> {
                assertThat(types.get(0)).contains("DateTime");
                // A gap is filled with each column's default, which must be NULL and not zero.
                assertThat(types.subList(1, types.size()))
                        .isNotEmpty()
                        .allMatch(type -> type.matches("Nullable\\((Float|U?Int)\\d+\\)"));
                assertThat(answer.column("time").stream().map(JsonNode::asText).toList())
                        .isSorted()
                        .doesNotHaveDuplicates();
                assertThat(answer.rows()).anyMatch(row -> row.valueStream().anyMatch(JsonNode::isNumber));
            }
            case VARIABLE -> assertThat(types).hasSizeBetween(1, 2).allMatch(type -> type.contains("String"));
            case ANNOTATION ->
                assertThat(answer.types().keySet()).containsExactly("time", "timeEnd", "title", "text", "tags");
            default -> assertThat(types).noneMatch(type -> type.matches(".*(Array|Tuple|Map).*"));
        }
        assertThat(answer.types().keySet())
                .as("the columns that the panel's settings name")
                .containsAll(namedColumns(query.owner()));
    }

    private static List<String> namedColumns(JsonNode panel) {
        List<String> names = new ArrayList<>();
        panel.at("/fieldConfig/overrides")
                .forEach(override -> names.add(override.at("/matcher/options").asText()));
        Stream.of("rowField", "columnField", "valueField", "xField")
                .forEach(key -> names.addAll(panel.findValuesAsText(key)));
        LINKED_FIELD.matcher(panel.toString()).results().forEach(field -> names.add(field.group(1)));
        return names;
    }

    /** Grafana makes an alert of each row, which must be labels and one number. */
    private static List<JsonNode> alerts(ShippedQuery rule, int atS) throws Exception {
        Viewer.Answer answer = viewer.ask(new Selection(
                        DemoStore.START.plusSeconds(atS
                                - rule.owner()
                                        .at("/data/0/relativeTimeRange/from")
                                        .asLong()),
                        DemoStore.START.plusSeconds(atS),
                        Map.of())
                .expand(rule.sql()));
        List<String> numbers = answer.types().keySet().stream()
                .filter(name -> !answer.types().get(name).contains("String"))
                .toList();
        assertThat(numbers).hasSize(1);
        assertThat(Pattern.compile("\\$labels\\.(\\w+)")
                        .matcher(rule.owner().toString())
                        .results()
                        .map(label -> label.group(1)))
                .isSubsetOf(answer.types().keySet());
        return answer.column(numbers.get(0)).stream()
                .filter(value -> value.asDouble() > 0)
                .toList();
    }

    private static List<String> texts(String name, Selection selection, String column) throws Exception {
        return ask(name, selection).column(column).stream()
                .map(JsonNode::asText)
                .toList();
    }

    /** A panel comes after the annotation that shares its name. */
    private static Viewer.Answer ask(String name, Selection selection) throws Exception {
        ShippedQuery query = queries.stream()
                .filter(each -> each.toString().equals(name))
                .reduce((first, last) -> last)
                .orElseThrow();
        return viewer.ask(selection.expand(query.sql()));
    }
}
