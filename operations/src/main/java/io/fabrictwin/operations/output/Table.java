package io.fabrictwin.operations.output;

import io.fabrictwin.schemas.input.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A short table for people, in aligned columns. Control characters in a cell are escaped. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;

    public Table(String... headings) {
        widths = new int[headings.length];
        row((Object[]) headings);
    }

    public Table row(Object... cells) {
        List<String> texts = Arrays.stream(cells)
                .map(cell -> Text.printable(cell.toString()))
                .toList();
        for (int column = 0; column < texts.size(); column++) {
            widths[column] = Math.max(widths[column], texts.get(column).length());
        }
        rows.add(texts);
        return this;
    }

    public void print(PrintWriter out) {
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                line.append(row.get(column))
                        .append(" ".repeat(widths[column] - row.get(column).length() + 2));
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
