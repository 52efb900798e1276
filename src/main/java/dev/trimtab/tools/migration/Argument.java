package dev.trimtab.tools.migration;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;

/** A flag of an installed program, and the option of ours that has its name, if one has. */
public record Argument(Flag flag, @Nullable OptionSpec option) {
    /** Joins {@code --flag value}. As in Go, a boolean takes no separate value, and a stray word does nothing. */
    public static List<Argument> of(List<String> words, Parser parser) {
        List<Argument> arguments = new ArrayList<>();
        Deque<String> rest = new ArrayDeque<>(words);
        while (!rest.isEmpty() && !rest.getFirst().equals("--")) {
            parser.flag(rest.removeFirst()).ifPresent(flag -> {
                OptionSpec option = parser.options().optionsMap().get("--" + flag.name());
                boolean takesNext = flag.value() == null
                        && !rest.isEmpty()
                        && (option == null
                                ? parser.flag(rest.getFirst()).isEmpty()
                                : !option.typeInfo().isBoolean());
                arguments.add(new Argument(takesNext ? new Flag(flag.name(), rest.removeFirst()) : flag, option));
            });
        }
        return arguments;
    }

    /** The same for all of an option's names. */
    String name() {
        return option == null ? "--" + flag.name() : option.names()[0];
    }

    /** The variable that stands for the flag. */
    public String variable() {
        return "TRIMTAB_" + flag.name().replace('-', '_').toUpperCase(Locale.ROOT);
    }

    public String value() {
        return Objects.requireNonNullElse(flag.value(), "true");
    }

    boolean repeatable() {
        return option != null && option.typeInfo().isMultiValue();
    }

    boolean namesFile() {
        return option != null && Set.of("FILE", "DIR").contains(option.paramLabel());
    }

    public boolean secret() {
        return option == null
                ? Secrets.named(flag.name()) || Secrets.inAddress(value())
                : Secrets.inFlag(option, value());
    }

    boolean unresolved() {
        return Installed.VARIABLE.matcher(value()).find();
    }

    String shown() {
        return secret() ? hidden() : flag.word();
    }

    String hidden() {
        return new Flag(flag.name(), flag.value() == null ? null : Secrets.HIDDEN).word();
    }

    /** Where a message first names it, or past every message's end. */
    int positionIn(String message) {
        return (option == null ? Stream.of(name()) : Arrays.stream(option.names()))
                .map(name -> Pattern.compile("(?<![\\w-])" + Pattern.quote(name) + "(?![\\w-])")
                        .matcher(message))
                .filter(Matcher::find)
                .mapToInt(Matcher::start)
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    boolean namedIn(String message) {
        return positionIn(message) < message.length();
    }
}
