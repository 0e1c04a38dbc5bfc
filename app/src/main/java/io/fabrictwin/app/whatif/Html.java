package io.fabrictwin.app.whatif;

import io.fabrictwin.schemas.input.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Markup that is safe to put in a page. Text becomes markup only by being escaped. */
record Html(String markup) {

    /** Fills a template of ours. An argument that is not itself markup or a number is escaped. */
    static Html of(String template, Object... arguments) {
        Object[] safe = Arrays.stream(arguments)
                .map(argument -> argument instanceof Html html
                        ? html.markup
                        : argument instanceof Number ? argument : escape(argument.toString()))
                .toArray();
        return new Html(String.format(Locale.ROOT, template, safe));
    }

    static Html join(List<Html> parts) {
        return new Html(parts.stream().map(Html::markup).collect(Collectors.joining("\n")));
    }

    /** Nothing where there is no row. */
    static Html table(String title, List<String> headings, List<List<String>> rows) {
        return rows.isEmpty()
                ? of("")
                : of(
                        "<h2>%s</h2><table>%s%s</table>",
                        title,
                        row("<th>%s</th>", headings),
                        join(rows.stream()
                                .map(cells -> row("<td>%s</td>", cells))
                                .toList()));
    }

    /** Nothing where there is no item. */
    static Html list(String title, List<String> items) {
        return items.isEmpty()
                ? of("")
                : of(
                        "<h2>%s</h2><ul>%s</ul>",
                        title,
                        join(items.stream().map(item -> of("<li>%s</li>", item)).toList()));
    }

    private static Html row(String cell, List<String> cells) {
        return of("<tr>%s</tr>", join(cells.stream().map(text -> of(cell, text)).toList()));
    }

    private static String escape(String text) {
        return Text.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
