package dev.trimtab.tools.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.crds.Shipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShippedTest {
    @Test
    void everyFileOfTheCrdFolderIsOneDocument() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("deploy", "crds"))) {
            assertThat(Json.documents(Shipped.crds()))
                    .isNotEmpty()
                    .hasSize((int) files.count())
                    .allMatch(crd -> crd.path("kind").asText().equals("CustomResourceDefinition"));
        }
    }
}
