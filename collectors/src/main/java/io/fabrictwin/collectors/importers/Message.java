package io.fabrictwin.collectors.importers;

import io.fabrictwin.collectors.gnmi.decode.RecordingMapper;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.gnmi.wire.Update;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What another tool wrote of one device at one time. */
sealed interface Message {
    /** The device as the tool names it, or empty. */
    String source();

    /** The gNMI target, which on SONiC names a database and an ASIC; or empty. */
    String target();

    /** The device's stamp in Unix nanoseconds, or 0 where it has none. */
    long stampNs();

    /** A hash of what is reported on, whatever its values and time. */
    int subject();

    /** The device's own name for itself where this tells it, and otherwise empty. */
    String hostname();

    void mapInto(RecordingMapper mapper, String device, long arrivalNs);

    /** A notification with its paths whole. */
    record Structured(String source, Notification notification) implements Message {
        @Override
        public String target() {
            return notification.getPrefix().getTarget();
        }

        @Override
        public long stampNs() {
            return notification.getTimestamp();
        }

        @Override
        public int subject() {
            return Objects.hash(
                    source,
                    notification.getPrefix(),
                    notification.getUpdateList().stream().map(Update::getPath).toList(),
                    notification.getDeleteList());
        }

        @Override
        public String hostname() {
            for (Update update : notification.getUpdateList()) {
                String name = Hostnames.in(names(notification.getPrefix()) + names(update.getPath()), update.getVal());
                if (!name.isEmpty()) {
                    return name;
                }
            }
            return "";
        }

        private static String names(Path path) {
            StringBuilder names = new StringBuilder();
            path.getElemList().forEach(element -> names.append('/').append(element.getName()));
            return names.toString();
        }

        @Override
        public void mapInto(RecordingMapper mapper, String device, long arrivalNs) {
            mapper.notification(device, arrivalNs, notification);
        }
    }

    /** An event of gnmic or a metric of Telegraf, in which the keys of paths have become tags. */
    record Flat(
            String measurement,
            long stampNs,
            Map<String, String> tags,
            Map<String, TypedValue> values,
            List<String> deletes)
            implements Message {
        @Override
        public String target() {
            return tags.getOrDefault("target", "");
        }

        @Override
        public String source() {
            return tags.getOrDefault("source", "");
        }

        @Override
        public int subject() {
            return Objects.hash(measurement, tags.toString(), values.keySet().toString(), deletes);
        }

        @Override
        public String hostname() {
            return values.entrySet().stream()
                    .map(value -> Hostnames.in(tags.getOrDefault("path", "") + "/" + value.getKey(), value.getValue()))
                    .filter(name -> !name.isEmpty())
                    .findFirst()
                    .orElse("");
        }

        @Override
        public void mapInto(RecordingMapper mapper, String device, long arrivalNs) {
            mapper.event(device, arrivalNs, stampNs, measurement, tags, values, deletes);
        }
    }
}
