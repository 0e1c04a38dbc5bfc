package io.fabrictwin.collectors.session;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A setting that would sharpen the twin's latency on a kind of box.
 *
 * @param lacking it is for a box that gave no such reading; null where it helps any
 */
public record Advice(@Nullable Metric lacking, String setting) {
    public static Advice read(YamlSection section) {
        Metric lacking = section.has("lacking") ? Metric.byLabel(section.text("lacking")) : null;
        if (lacking == null && section.has("lacking")) {
            throw section.error("lacking", "is no metric");
        }
        return new Advice(lacking, section.text("setting"));
    }

    public boolean appliesTo(List<Frame> frames) {
        return lacking == null
                || frames.stream().flatMap(frame -> frame.tables().stream()).noneMatch(table -> table.has(lacking));
    }
}
