package io.fabrictwin.schemas.input;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A small table that people keep by hand, such as a cabling plan, read whole. Columns are found by heading, in any order
 * and letter case. Cells may be parted by commas, semicolons or tabs; titles above the heading, blank rows and lines that
 * begin with {@code #} are skipped.
 */
public final class CsvTable {
    private static final int HEADING_SEARCH_LINES = 50;

    /** One row. A cell of a column that the table lacks is empty. */
    public record Row(Path file, long line, List<String> headings, List<String> cells) {

        public String optional(String column) {
            int index = headings.indexOf(column);
            String cell =
                    index < 0 || index >= cells.size() ? "" : cells.get(index).strip();
            return cell.matches("'[-=+@#].*") ? cell.substring(1) : cell;
        }

        public String required(String column) {
            String cell = optional(column);
            if (cell.isEmpty()) {
                throw error("the column '" + column + "' is empty; fill it in, or remove the row");
            }
            return cell;
        }

        public BadInputException error(String problem) {
            return BadInputException.at(file, line, problem);
        }
    }

    private CsvTable() {}

    public static List<Row> read(Path file, List<String> requiredColumns) {
        String text = TextFile.read(file);
        for (char separator : new char[] {',', ';', '\t'}) {
            if (text.lines()
                    .limit(HEADING_SEARCH_LINES)
                    .anyMatch(line -> headings(List.of(line.split(String.valueOf(separator), -1)))
                            .containsAll(requiredColumns))) {
                return read(file, text, separator, requiredColumns);
            }
        }
        throw new BadInputException(
                file + ": needs a heading row with the columns " + String.join(",", requiredColumns));
    }

    /** A cell as it should be written, so that a spreadsheet does not take a device's name for a formula. */
    public static String inert(String cell) {
        return cell.matches("[-=+@#].*") ? "'" + cell : cell;
    }

    private static List<Row> read(Path file, String text, char separator, List<String> requiredColumns) {
        List<Row> rows = new ArrayList<>();
        List<String> headings = List.of();
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .fieldSeparator(separator)
                .commentStrategy(CommentStrategy.SKIP)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(text)) {
            for (CsvRecord record : csv) {
                List<String> asHeadings = headings(record.getFields());
                if (asHeadings.containsAll(requiredColumns)) {
                    headings = asHeadings;
                } else if (!headings.isEmpty()
                        && !String.join("", record.getFields()).isBlank()) {
                    Row row = new Row(file, record.getStartingLineNumber(), headings, record.getFields());
                    if (row.cells().stream().skip(headings.size()).anyMatch(cell -> !cell.isBlank())) {
                        throw row.error(
                                "has more cells than the heading; quote a cell that holds a '" + separator + "'");
                    }
                    if (row.cells().stream().anyMatch(cell -> cell.strip().contains("\n"))) {
                        throw row.error("a cell runs over several lines; close its quote");
                    }
                    rows.add(row);
                }
            }
        } catch (CsvParseException e) {
            throw new BadInputException(file + ": is not valid CSV: " + e.getMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    private static List<String> headings(List<String> cells) {
        return cells.stream()
                .map(cell ->
                        cell.replace("\"", "").strip().toLowerCase(Locale.ROOT).replaceAll("[ -]+", "_"))
                .toList();
    }
}
