package io.fabrictwin.operations.page;

import java.util.ArrayList;
import java.util.List;

/** A part of a page, with a heading. Not thread-safe. */
public final class Section {
    /** The template reads these fields. */
    final String title;

    final List<String> paragraphs = new ArrayList<>();
    final List<String> items = new ArrayList<>();
    final List<TimeChart.Drawing> charts = new ArrayList<>();
    final List<BandChart.Drawing> bandCharts = new ArrayList<>();
    final List<Grid> grids = new ArrayList<>();

    /** A table. One of raw figures is set small, and scrolls sideways. */
    record Grid(String caption, boolean raw, List<String> headings, List<List<Cell>> rows) {}

    record Cell(String value, boolean wraps) {
        private static final int SHORT = 28;

        static Cell of(String value) {
            return new Cell(value, value.length() > SHORT || value.contains("\n"));
        }
    }

    public Section(String title) {
        this.title = title;
    }

    /** Each of these methods adds nothing where it is given nothing. */
    public Section paragraph(String text) {
        if (!text.isEmpty()) {
            paragraphs.add(text);
        }
        return this;
    }

    public Section list(List<String> texts) {
        items.addAll(texts);
        return this;
    }

    public Section chart(TimeChart chart) {
        chart.draw().ifPresent(charts::add);
        return this;
    }

    public Section chart(BandChart chart) {
        chart.draw(title).ifPresent(bandCharts::add);
        return this;
    }

    public Section table(List<String> headings, List<List<String>> rows) {
        return grid("", false, headings, rows);
    }

    public Section rawTable(String caption, List<String> headings, List<List<String>> rows) {
        return grid(caption, true, headings, rows);
    }

    boolean isEmpty() {
        return paragraphs.isEmpty() && items.isEmpty() && charts.isEmpty() && bandCharts.isEmpty() && grids.isEmpty();
    }

    private Section grid(String caption, boolean raw, List<String> headings, List<List<String>> rows) {
        if (!rows.isEmpty()) {
            grids.add(new Grid(
                    caption,
                    raw,
                    headings,
                    rows.stream()
                            .map(row -> row.stream().map(Cell::of).toList())
                            .toList()));
        }
        return this;
    }
}
