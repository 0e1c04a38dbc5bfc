package io.fabrictwin.benchmarks.grafana;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One query in the {@code grafana} folder.
 *
 * @param file the dashboard or the file of rules, without its extension
 * @param owner the panel, variable, annotation or rule that holds it
 */
public record ShippedQuery(String file, Use use, String title, String sql, JsonNode owner) {

    /** What the answer is for, which decides the shape that it must have. */
    public enum Use {
        TIME_SERIES,
        TABLE,
        VARIABLE,
        ANNOTATION,
        ALERT
    }

    public static List<ShippedQuery> readAll(Path folder) throws IOException {
        List<ShippedQuery> queries = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : dashboards(folder).entrySet()) {
            String file = entry.getKey();
            JsonNode dashboard = entry.getValue();
            for (JsonNode variable : dashboard.at("/templating/list")) {
                queries.add(of(file, Use.VARIABLE, variable, variable.required("query")));
            }
            for (JsonNode annotation : dashboard.at("/annotations/list")) {
                queries.add(of(file, Use.ANNOTATION, annotation, annotation.requiredAt("/target/rawSql")));
            }
            for (JsonNode panel : dashboard.required("panels")) {
                for (JsonNode target : panel.required("targets")) {
                    Use use = target.required("format").asInt() == 0 ? Use.TIME_SERIES : Use.TABLE;
                    queries.add(of(file, use, panel, target.required("rawSql")));
                }
            }
        }
        for (JsonNode group : new YAMLMapper()
                .readTree(folder.resolve("alerting/rules.yaml").toFile())
                .required("groups")) {
            group.required("rules")
                    .forEach(
                            rule -> queries.add(of("rules", Use.ALERT, rule, rule.requiredAt("/data/0/model/rawSql"))));
        }
        return queries;
    }

    static Map<String, JsonNode> dashboards(Path folder) throws IOException {
        Map<String, JsonNode> dashboards = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder.resolve("dashboards"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".json")).toList()) {
                dashboards.put(
                        file.getFileName().toString().replace(".json", ""), new ObjectMapper().readTree(file.toFile()));
            }
        }
        return dashboards;
    }

    private static ShippedQuery of(String file, Use use, JsonNode owner, JsonNode sql) {
        return new ShippedQuery(
                file, use, owner.path(owner.has("title") ? "title" : "name").asText(), sql.asText(), owner);
    }

    @Override
    public String toString() {
        return file + ": " + title;
    }
}
