package dev.trimtab.tools.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifiers;
import dev.trimtab.core.model.BadInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file that can be read any number of times. A pipe is first copied to a temporary file. */
public final class CsvFile implements AutoCloseable {
    private static final int MAX_COLUMNS = 2_000;
    private static final int MAX_ROW_CHARACTERS = 1 << 18;
    private static final long MAX_PIPED_BYTES = 2L << 30;

    private final String name;
    private final Path path;
    private final boolean temporary;

    private CsvFile(String name, Path path, boolean temporary) {
        this.name = name;
        this.path = path;
        this.temporary = temporary;
    }

    /** The path {@code -} is standard input. */
    public static CsvFile open(Path path) {
        try {
            if (path.toString().equals("-")) {
                return copyOf("standard input", System.in);
            }
            if (!Files.exists(path) || Files.isDirectory(path)) {
                throw new BadInput(path + (Files.exists(path) ? " is a folder, not a file" : ": no such file"));
            }
            if (Files.isRegularFile(path)) {
                return new CsvFile(path.toString(), path, false);
            }
            try (InputStream pipe = Files.newInputStream(path)) {
                return copyOf(path.toString(), pipe);
            }
        } catch (IOException e) {
            throw unreadable(path.toString(), e);
        }
    }

    private static CsvFile copyOf(String name, InputStream pipe) throws IOException {
        CsvFile copy = new CsvFile(name, Files.createTempFile("trimtab-", ".csv"), true);
        copy.path.toFile().deleteOnExit();
        try (OutputStream out = Files.newOutputStream(copy.path)) {
            if (ByteStreams.limit(pipe, MAX_PIPED_BYTES + 1).transferTo(out) > MAX_PIPED_BYTES) {
                throw new BadInput(name + " is over 2 GiB, the limit for a pipe; save it to a file");
            }
        }
        return copy;
    }

    public String name() {
        return name;
    }

    /** The first few characters, which tell another format. */
    String start() {
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(200), UTF_8);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /** Passes each record until the visitor returns false, and tells whether it saw them all. */
    boolean read(char separator, Predicate<CsvRecord> visitor) {
        CsvRecordHandler handler = CsvRecordHandler.builder()
                .maxFields(MAX_COLUMNS)
                .maxFieldSize(MAX_ROW_CHARACTERS)
                .maxRecordSize(MAX_ROW_CHARACTERS)
                .fieldModifier(FieldModifiers.STRIP)
                .build();
        try (CsvReader<CsvRecord> records = CsvReader.builder()
                .fieldSeparator(separator)
                .detectBomHeader(true)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .trimWhitespacesAroundQuotes(true)
                .maxBufferSize(MAX_ROW_CHARACTERS)
                .build(handler, path)) {
            for (CsvRecord record : records) {
                if (!visitor.test(record)) {
                    return false;
                }
            }
            return true;
        } catch (CsvParseException e) {
            throw new Malformed(e);
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    /** A record that is not CSV with this separator, or is past the limits. */
    static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Malformed(CsvParseException cause) {
            super(
                    "has a quote out of place, or more than " + MAX_COLUMNS + " columns or " + MAX_ROW_CHARACTERS
                            + " characters",
                    cause);
        }

        /** FastCSV gives the line only in its message. */
        BadInput in(CsvFile file) {
            Matcher line = Pattern.compile("line (\\d+)").matcher(String.valueOf(getCause()));
            return new BadInput(
                    file.name + (line.find() ? ", line " + line.group(1) : "") + ": the row " + getMessage(), this);
        }
    }

    private static BadInput unreadable(String name, IOException e) {
        return new BadInput(
                name + " cannot be read: "
                        + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
                e);
    }

    @Override
    public void close() {
        try {
            if (temporary) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
