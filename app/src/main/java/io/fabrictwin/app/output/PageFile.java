package io.fabrictwin.app.output;

import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file that {@code --html} names. */
public final class PageFile {
    private PageFile() {}

    /** Replaces only a file that is named as a page, so that a slip cannot cost a recording. */
    public static void write(Path file, String html) {
        if (Files.exists(file) && !file.toString().matches("(?i).*\\.html?")) {
            throw new BadInputException(
                    file + ": exists, and is not named as a page; give --html a name that ends in .html");
        }
        try {
            Files.writeString(file, html);
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be written; check that its folder exists and is writable", e);
        }
    }
}
