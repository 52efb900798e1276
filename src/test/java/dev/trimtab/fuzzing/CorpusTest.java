package dev.trimtab.fuzzing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the inputs from which fuzzing starts, and those with which it has found a fault. */
class CorpusTest {
    private static final Path CORPUS = Path.of("src/test/resources/fuzzing");

    static List<Path> inputs() throws IOException {
        try (Stream<Path> files = Files.walk(CORPUS)) {
            return files.filter(Files::isRegularFile)
                    .map(CORPUS::relativize)
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void anInputIsReadOrRefusedWithAReason(Path input) throws IOException {
        Targets.run(input.getName(0).toString(), Files.readAllBytes(CORPUS.resolve(input)));
    }
}
