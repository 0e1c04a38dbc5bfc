package io.fabrictwin.app.emulate;

import io.fabrictwin.schemas.input.BadInputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Creates a file, and never replaces one. */
final class NewFile {
    private NewFile() {}

    static OutputStream open(Path file) throws IOException {
        try {
            return new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW));
        } catch (FileAlreadyExistsException e) {
            throw new BadInputException(file + " exists already; remove it, or name another file", e);
        } catch (FileSystemException e) {
            throw new BadInputException(file + " cannot be created; check that its folder exists and is writable", e);
        }
    }
}
