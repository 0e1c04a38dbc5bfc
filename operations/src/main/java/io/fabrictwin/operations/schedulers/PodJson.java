package io.fabrictwin.operations.schedulers;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The output of {@code kubectl get pods -o json}, read one pod at a time. */
final class PodJson {
    private static final ObjectMapper JSON = new ObjectMapper();

    private PodJson() {}

    static List<Pod> read(InputFile input) throws IOException {
        try (JsonParser json = JSON.createParser(input.text())) {
            json.nextToken();
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                if (json.nextToken() == JsonToken.START_ARRAY
                        && json.currentName().equals("items")) {
                    List<Pod> pods = new ArrayList<>();
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        pods.add(pod(JSON.readTree(json)));
                    }
                    return pods;
                }
                json.skipChildren();
            }
            throw new BadInputException(
                    input.name() + ": lists no items; write it with: kubectl get pods --all-namespaces -o json");
        } catch (JsonProcessingException e) {
            throw BadInputException.at(
                    input.name(),
                    e.getLocation() == null ? 1 : e.getLocation().getLineNr(),
                    "is not whole JSON; was it cut off?");
        }
    }

    private static Pod pod(JsonNode item) {
        Pod pod = new Pod(item.at("/metadata/namespace").asText("default"));
        item.at("/metadata/labels")
                .properties()
                .forEach(label -> pod.labels.put(
                        label.getKey().replaceAll("\\W", "_"), label.getValue().asText()));
        pod.node = item.at("/spec/nodeName").asText();
        pod.phase = item.at("/status/phase").asText();
        pod.ownerKind = item.at("/metadata/ownerReferences/0/kind").asText();
        pod.ownerName = item.at("/metadata/ownerReferences/0/name").asText();
        pod.start = time(item.at("/status/startTime"));
        for (JsonNode container : item.at("/spec/containers")) {
            pod.usesGpus |= container.at("/resources/limits").properties().stream()
                    .anyMatch(limit ->
                            limit.getKey().contains("gpu") && limit.getValue().asDouble() > 0);
        }
        for (JsonNode container : item.at("/status/containerStatuses")) {
            Instant end = time(container.at("/state/terminated/finishedAt"));
            pod.end = end != null && (pod.end == null || end.isAfter(pod.end)) ? end : pod.end;
        }
        return pod;
    }

    private static @Nullable Instant time(JsonNode text) {
        try {
            return Instant.parse(text.asText());
        } catch (DateTimeParseException e) {
            return null;
        }
    }
}
