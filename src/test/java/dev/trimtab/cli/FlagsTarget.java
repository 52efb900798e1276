package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.tools.migration.Parser;
import java.util.List;

/** A target for {@code .ci/fuzz}: any words, one on each line, are accepted or refused as bad input. */
public final class FlagsTarget {
    private static final Parser RUN = CommandParser.run();
    private static final Parser NANNY = CommandParser.nanny();

    private FlagsTarget() {}

    public static void flags(byte[] input) {
        List<String> words = new String(input, UTF_8).lines().toList();
        boolean nanny = !words.isEmpty() && words.getFirst().equals("nanny");
        try {
            var _ = nanny ? NANNY.accept(words.subList(1, words.size()), _ -> {}) : RUN.accept(words, _ -> {});
        } catch (BadInput refusal) {
            assertThat(refusal.getMessage()).isNotBlank().isNotEqualTo("null");
        }
    }
}
