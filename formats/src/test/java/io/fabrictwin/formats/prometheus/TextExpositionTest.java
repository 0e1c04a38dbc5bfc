package io.fabrictwin.formats.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class TextExpositionTest {
    private final List<String> seen = new ArrayList<>();

    @Test
    void bothFormatsAreReadAndABadLineCostsOnlyItself() throws IOException {
        read("""
    # HELP a_b text with "quotes" and {braces}
    a_b 1.5e+03
    a_b{x="q\\"\\\\,}é", y="",} +Inf 1790000000123\r
    a_b{x="open} 1
    a_b{x="1",x="2"} 1
    a_b 1f
    <html>
    other_name{never parsed
    a_b 7 1790000000.5 # {trace="x"} 1
    a_b{x="%s"} 1
    a_b NaN
    a_b 12""".formatted("x".repeat(200_000)));

        assertThat(seen)
                .containsExactly(
                        "{} 1500.0 -1",
                        "{x=q\"\\,}é, y=} Infinity 1790000000123000000",
                        "line 4 has a quote that is never closed",
                        "line 5 has a broken or repeated label",
                        "line 6 has no number where one belongs",
                        "line 7 lacks a name",
                        "{} 7.0 1790000000500000000",
                        "line 10 is longer than 65536 bytes",
                        "{} NaN -1",
                        "line 12 has no line end, so its number may be cut short");
    }

    private void read(String text) throws IOException {
        TextExposition.read(new ByteArrayInputStream(text.getBytes(UTF_8)), new SeriesSink() {
            @Override
            public boolean wants(String name) {
                return name.equals("a_b");
            }

            @Override
            public void accept(String name, Map<String, String> labels, double value, long timeNs) {
                seen.add(new TreeMap<>(labels) + " " + value + " " + timeNs);
            }

            @Override
            public void bad(String problem) {
                seen.add(problem);
            }
        });
    }
}
