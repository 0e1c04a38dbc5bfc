package io.fabrictwin.operations.page;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.Mustache;
import io.fabrictwin.schemas.input.Text;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/**
 * A page's content. All of it is text, which the template escapes.
 *
 * @param subject what it is about, above the headline
 * @param lines below the headline
 */
public record Page(
        String subject,
        Tone tone,
        String headline,
        List<String> lines,
        List<Figure> figures,
        List<Section> sections,
        String footer) {
    /** What a server should send with it. The page says the same of itself. */
    public static final String POLICY = "default-src 'none'; style-src 'unsafe-inline'";

    private static final Mustache TEMPLATE = new DefaultMustacheFactory("io/fabrictwin/operations/page") {
        @Override
        public void encode(String value, Writer writer) {
            super.encode(Text.printableLines(value), writer);
        }
    }.compile("page.mustache");

    /** The colour of a headline or a mark. */
    public enum Tone {
        GOOD,
        WARNING,
        BAD,
        UNKNOWN
    }

    /** A number in large type. */
    public record Figure(String value, String label) {}

    /** Leaves out the sections that have nothing to show. */
    public Page {
        sections = sections.stream().filter(section -> !section.isEmpty()).toList();
    }

    public String html() {
        return TEMPLATE.execute(new StringWriter(), List.of(Map.of("policy", POLICY), this))
                .toString();
    }
}
