package dev.trimtab.platform.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** This build's version, which pom.xml states. */
public final class Release {
    private Release() {}

    public static String version() {
        try {
            return Resources.toString(Resources.getResource("dev/trimtab/version.txt"), UTF_8)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
