package dev.trimtab.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Reference data that lies beside the checkout. Without it a test is skipped, or with {@code CI=true} fails. */
public final class SharedData {
    private SharedData() {}

    public static Path path(String relative) {
        Path path = Path.of("..", "shared").resolve(relative);
        String missing = "the reference data " + path + " is absent";
        if ("true".equals(System.getenv("CI"))) {
            assertThat(path).as(missing).exists();
        } else if (!Files.exists(path)) {
            System.err.println("Skipping a test: " + missing);
            Assumptions.abort(missing);
        }
        return path;
    }
}
