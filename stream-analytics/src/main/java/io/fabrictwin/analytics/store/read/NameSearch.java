package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Finds the names that hold each of some words, whatever the letter case. The shortest come first. Thread-safe. */
public final class NameSearch {
    /** {@code detail} tells it from others of its kind, and may be empty. */
    public record Match(String kind, String name, String detail) {}

    private final ClickHouse server;
    private final Scope scope;

    public NameSearch(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** Ports and links' ends that have ever reported a state, a speed or a peer. */
    public List<Match> ends(List<String> words, int limit) {
        return find(
                "SELECT DISTINCT kind AS what, concat(device, '|', name) AS found, '' AS detail FROM facts_data WHERE ? AND kind IN ('port', 'link')",
                List.of(scope),
                words,
                limit);
    }

    public boolean isPort(Endpoint end) {
        return server.number("""
                SELECT count() FROM (
                    SELECT 1 FROM facts_data WHERE ? AND device = ? AND kind = 'port' AND name = ? LIMIT 1
                    UNION ALL SELECT 1 FROM port_readings_data WHERE ? AND device = ? AND name = ? LIMIT 1)""", scope, end.device(), end.name(), scope, end.device(), end.name()) > 0;
    }

    public List<Match> jobs(List<String> words, int limit) {
        return find(
                "SELECT 'job' AS what, job AS found, argMax(trim(concat(name, ' ', user)), start) AS detail FROM jobs_data WHERE fabric = ? AND only_run IN ('', ?) GROUP BY job",
                List.of(scope.fabric(), scope.run()),
                words,
                limit);
    }

    /** The newest first. */
    public List<Match> incidents(List<String> words, int limit) {
        return server.list(
                row -> new Match("incident", row.getString(1), row.getString(2)),
                "SELECT id, summary FROM incidents WHERE ? AND "
                        + holds("concat(id, ' ', kind, ' ', subject, ' ', title, ' ', summary)", words)
                        + " ORDER BY start DESC LIMIT ?",
                parameters(List.of(scope), words, limit));
    }

    private List<Match> find(String candidates, List<Object> owner, List<String> words, int limit) {
        return server.list(
                row -> new Match(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT * FROM (" + candidates + ") WHERE " + holds("concat(found, ' ', detail)", words)
                        + " ORDER BY length(found), found LIMIT ?",
                parameters(owner, words, limit));
    }

    private static String holds(String text, List<String> words) {
        return String.join(" AND ", Collections.nCopies(words.size(), "positionCaseInsensitive(" + text + ", ?) > 0"));
    }

    private static Object[] parameters(List<Object> owner, List<String> words, int limit) {
        return Stream.of(owner, words, List.of(limit)).flatMap(List::stream).toArray();
    }
}
