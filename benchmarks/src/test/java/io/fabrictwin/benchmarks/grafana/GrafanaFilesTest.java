package io.fabrictwin.benchmarks.grafana;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The files in the {@code grafana} folder, against each other and against Grafana's published schemas. */
class GrafanaFilesTest {
    private static final Path SCHEMAS = Path.of(
            System.getProperty("grafana.schemas", System.getProperty("shared.dir") + "/captures/grafana-schemas"));

    private static final String INCIDENT_PAGE =
            "${console:raw}/incidents/${__data.fields.id:percentencode}?fabric=${fabric:percentencode}&run=${run:percentencode}";

    private final Map<String, JsonNode> dashboards = ShippedQuery.dashboards(DemoStore.GRAFANA);
    private final List<ShippedQuery> queries = ShippedQuery.readAll(DemoStore.GRAFANA);

    GrafanaFilesTest() throws IOException {}

    @Test
    void everyPanelHasADescriptionAndAUnitAndLeavesGapsOpen() {
        assertThat(dashboards).hasSize(10);
        dashboards
                .values()
                .forEach(dashboard -> assertThat(dashboard.get("panels")).allSatisfy(panel -> {
                    assertThat(panel.path("description").asText()).endsWith(".");
                    assertThat(panel.at("/fieldConfig/defaults/unit").asText()).isNotEmpty();
                    assertThat(panel.at("/fieldConfig/defaults/custom/spanNulls")
                                    .asBoolean())
                            .isFalse();
                }));
    }

    @Test
    void everyLinkLeadsToADashboardWithItsVariablesAndATimeRange() {
        List<String> links = dashboards.values().stream()
                .flatMap(dashboard -> dashboard.findValuesAsText("url").stream())
                .filter(link -> !link.equals(INCIDENT_PAGE))
                .toList();

        assertThat(links).isNotEmpty().allSatisfy(link -> {
            assertThat(link).containsPattern("\\$\\{__url_time_range}|from=.*&to=");
            assertThat(variables(link.replaceAll("/d/fabric-twin-|\\?.*", "")))
                    .containsAll(matches("var-(\\w+)=", link));
        });
    }

    @Test
    void everyListOfIncidentsLinksToTheirPages() {
        assertThat(queries)
                .filteredOn(query ->
                        query.use() == ShippedQuery.Use.TABLE && query.title().matches("Incidents.*|Failovers"))
                .hasSize(4)
                .allSatisfy(query -> {
                    assertThat(query.owner().findValuesAsText("url")).contains(INCIDENT_PAGE);
                    assertThat(variables(query.file())).contains("console");
                });
    }

    @Test
    void aQueryUsesOnlyItsOwnDashboardsVariables() {
        assertThat(queries)
                .allSatisfy(query -> assertThat(matches("\\$\\{?([a-z]\\w*)", query.sql()))
                        .isSubsetOf(query.use() == ShippedQuery.Use.ALERT ? List.of() : variables(query.file())));
    }

    @TestFactory
    Stream<DynamicTest> eachDashboardFitsThePublishedSchemas() {
        return dashboards.entrySet().stream()
                .map(entry -> dynamicTest(entry.getKey(), () -> {
                    JsonNode dashboard = entry.getValue().deepCopy();
                    for (JsonNode panel : dashboard.get("panels")) {
                        String type = panel.get("type").asText();
                        assertFits(panel.get("options"), type, "Options");
                        for (ObjectNode field : takeFields(panel)) {
                            assertFits(field, "dashboard", "FieldConfig");
                            if (field.has("custom")) {
                                assertFits(field.get("custom"), type, "FieldConfig");
                            }
                        }
                    }
                    assertFits(dashboard, "dashboard", "Dashboard");
                }));
    }

    @Test
    void eachRuleFitsThePublishedSchemas() throws IOException {
        for (ShippedQuery query : queries) {
            if (query.use() == ShippedQuery.Use.ALERT) {
                ObjectNode rule = query.owner().deepCopy();
                assertFits(rule.at("/data/1/model"), "expr", "TypeThreshold");
                // The schema is the API's. A file has the first three in its group, and the last two are the file's
                // alone.
                rule.put("orgID", 1)
                        .put("folderUID", "f")
                        .put("ruleGroup", "g")
                        .remove(List.of("dashboardUid", "panelId"));
                assertFits(rule, "alerting", "Rule");
            }
        }
    }

    /**
     * The defaults, and the defaults with each override applied. The overrides are taken out of the panel, since the
     * schema types their values as objects, where Grafana takes what the property itself takes.
     */
    private static List<ObjectNode> takeFields(JsonNode panel) {
        ObjectNode config = (ObjectNode) panel.get("fieldConfig");
        List<ObjectNode> fields = new ArrayList<>(List.of((ObjectNode) config.get("defaults")));
        for (JsonNode override : config.get("overrides")) {
            ObjectNode field = fields.get(0).deepCopy();
            for (JsonNode property : override.get("properties")) {
                String id = property.get("id").asText();
                (id.startsWith("custom.") ? field.withObject("/custom") : field)
                        .set(id.replace("custom.", ""), property.get("value"));
            }
            fields.add(field);
        }
        config.putArray("overrides");
        return fields;
    }

    private static void assertFits(JsonNode json, String file, String definition) throws IOException {
        assumeTrue(
                Files.isDirectory(SCHEMAS),
                "Grafana's schemas are not in " + SCHEMAS + "; docs/how-to/grafana.md says where to get them");
        ObjectNode schema = (ObjectNode) new ObjectMapper()
                .readTree(SCHEMAS.resolve(file + ".jsonschema.json").toFile());
        schema.put("$ref", "#/definitions/" + definition);

        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                        .getSchema(schema)
                        .validate(json))
                .as(file + " " + definition)
                .isEmpty();
    }

    private List<String> variables(String dashboard) {
        return dashboards
                .get(dashboard)
                .at("/templating/list")
                .valueStream()
                .map(variable -> variable.get("name").asText())
                .toList();
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
