package io.fabrictwin.operations.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** The bodies of Alertmanager's v2 API, and of its version 4 webhook, which most on-call tools accept. */
final class AlertJson {
    private static final String NEVER = "0001-01-01T00:00:00Z";

    private AlertJson() {}

    static String forAlertmanager(List<Alert> alerts) {
        ArrayNode body = JsonNodeFactory.instance.arrayNode();
        alerts.forEach(alert -> write(alert, body.addObject()));
        return body.toString();
    }

    /** The alerts must be one group: the same labels but for their kind and severity. The last is the present one. */
    static String forWebhook(List<Alert> alerts) {
        Alert present = alerts.get(alerts.size() - 1);
        ObjectNode body = JsonNodeFactory.instance
                .objectNode()
                .put("version", "4")
                .put(
                        "groupKey",
                        present.labels().get("fabric") + "/" + present.labels().getOrDefault("incident", "heartbeat"))
                .put("truncatedAlerts", 0)
                .put("status", status(present))
                .put("receiver", "fabric-twin")
                .put("externalURL", "");
        body.putObject("groupLabels").put("alertname", present.labels().get("alertname"));
        ObjectNode common = body.putObject("commonLabels");
        present.labels().forEach((name, value) -> {
            if (alerts.stream().allMatch(alert -> value.equals(alert.labels().get(name)))) {
                common.put(name, value);
            }
        });
        present.annotations().forEach(body.putObject("commonAnnotations")::put);
        ArrayNode list = body.putArray("alerts");
        for (Alert alert : alerts) {
            long hash = UUID.nameUUIDFromBytes(alert.labels().toString().getBytes(UTF_8))
                    .getMostSignificantBits();
            write(alert, list.addObject())
                    .put("status", status(alert))
                    .put("endsAt", alert.firing() ? NEVER : alert.endsAt().toString())
                    .put("fingerprint", HexFormat.of().toHexDigits(hash));
        }
        return body.toString();
    }

    private static ObjectNode write(Alert alert, ObjectNode json) {
        alert.labels().forEach(json.putObject("labels")::put);
        alert.annotations().forEach(json.putObject("annotations")::put);
        return json.put("generatorURL", alert.annotations().getOrDefault(Alert.URL, ""))
                .put("startsAt", alert.startsAt().toString())
                .put("endsAt", alert.endsAt().toString());
    }

    private static String status(Alert alert) {
        return alert.firing() ? "firing" : "resolved";
    }
}
