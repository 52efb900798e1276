package dev.trimtab.tools.migration;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;

/** The real parser and checks of {@code run} or {@code nanny}. It starts nothing. */
public interface Parser {
    /** The command's options, for their names and types. */
    CommandSpec options();

    /** A flag's name and value; empty for a word that is no flag. */
    Optional<Flag> flag(String word);

    /** Whether this flag alone is accepted and has no effect. Throws {@link BadInput} if it is refused by name. */
    boolean ignores(String word);

    /** The options with their values. Throws {@link BadInput} with what the command would say. */
    CommandSpec accept(List<String> words, Consumer<String> warn);
}
