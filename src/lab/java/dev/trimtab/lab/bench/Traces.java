package dev.trimtab.lab.bench;

import dev.trimtab.core.model.BadInput;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The folder of recorded series that {@code --traces} names. */
public final class Traces {
    private Traces() {}

    /** Each CSV file by its name without the extension, in order. Throws {@link BadInput} if there is none. */
    public static <T> Map<String, T> read(Path folder, Function<Path, T> reader) {
        Map<String, T> traces = new TreeMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.csv")) {
            for (Path file : files) {
                traces.put(String.valueOf(file.getFileName()).replaceFirst("\\.csv$", ""), reader.apply(file));
            }
        } catch (IOException e) {
            throw new BadInput("--traces: " + folder + " is not a folder that can be read", e);
        }
        if (traces.isEmpty()) {
            throw new BadInput("--traces: " + folder + " has no .csv file");
        }
        return traces;
    }
}
