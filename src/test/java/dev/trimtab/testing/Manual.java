package dev.trimtab.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The examples of the manual, so that tests apply what readers see. */
public final class Manual {
    private Manual() {}

    /** The first block of YAML on a page of {@code docs/}. */
    public static String example(String page) {
        try {
            String text = Files.readString(Path.of("docs", page));
            int start = text.indexOf("```yaml\n") + "```yaml\n".length();
            return "\n---\n" + text.substring(start, text.indexOf("```", start));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
