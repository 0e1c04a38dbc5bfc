package io.fabrictwin.formats.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.fabrictwin.schemas.input.Text;
import java.io.Writer;

/** How the product writes CSV, so that a name stays text in a terminal and in a spreadsheet. */
public final class CsvOutput {
    /** What begins a spreadsheet's formula, or a comment. */
    private static final String GUARDED = "=+-@#";

    private CsvOutput() {}

    public static CsvWriter writer(Writer out) {
        return CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    }

    /** A name with its control characters escaped, and an apostrophe before it if it would be run as a formula. */
    public static String guard(String name) {
        String printable = Text.printable(name);
        return looksLikeFormula(printable) ? "'" + printable : printable;
    }

    static String unguard(String cell) {
        return cell.charAt(0) == '\'' && looksLikeFormula(cell) ? cell.substring(1) : cell;
    }

    private static boolean looksLikeFormula(String text) {
        int at = 0;
        while (at < text.length() && text.charAt(at) == '\'') {
            at++;
        }
        return at < text.length() && GUARDED.indexOf(text.charAt(at)) >= 0;
    }
}
