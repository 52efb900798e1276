package dev.trimtab.cli.flags;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.tools.migration.Flag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Rewrites arguments as Go programs take them into what picocli takes, and sorts out upstream's other flags. */
public final class GoSyntax {
    private static final Pattern FLAG = Pattern.compile("--?([A-Za-z][\\w.-]*)(?:=(.*))?", Pattern.DOTALL);

    private GoSyntax() {}

    /** Accepts one dash or two, and makes a bare boolean flag mean true whatever its default. */
    public static List<String> normalise(CommandSpec command, List<String> arguments, Consumer<String> warn) {
        UpstreamFlags upstream =
                command.userObject() instanceof UpstreamFlags.Aware aware ? aware.upstream() : UpstreamFlags.NONE;
        Deque<String> rest = new ArrayDeque<>(arguments);
        List<String> result = new ArrayList<>();
        Set<String> warned = new HashSet<>();
        while (!rest.isEmpty() && !rest.getFirst().equals("--")) {
            String argument = rest.removeFirst();
            Matcher flag = FLAG.matcher(argument);
            if (!flag.matches()) {
                result.add(argument);
                continue;
            }
            // Kubernetes' programs take an underscore for a dash, and klog's flags are spelt both ways.
            String name = flag.group(1).replace('_', '-');
            OptionSpec option = command.optionsMap().get("--" + name);
            if (option != null) {
                String value = flag.group(2) == null
                                && option.typeInfo().isBoolean()
                                && !option.usageHelp()
                                && !option.versionHelp()
                        ? "true"
                        : flag.group(2);
                result.add("--" + name + (value == null ? "" : "=" + value));
            } else if (upstream.ignored().contains(name) || upstream.refused().containsKey(name)) {
                String value = flag.group(2) != null
                        ? flag.group(2)
                        : rest.isEmpty() || FLAG.matcher(rest.getFirst()).matches() ? "true" : rest.removeFirst();
                UpstreamFlags.Refusal refusal = upstream.refused().get(name);
                if (refusal != null && !value.equals(refusal.harmlessValue())) {
                    throw new BadInput("--" + name + " is not supported: " + refusal.reason());
                }
                if (warned.add(name)) {
                    warn.accept("--" + name + " is accepted, and has no effect here");
                }
            } else {
                result.add(argument);
            }
        }
        result.addAll(rest);
        return result;
    }

    /** The name and value of a word such as {@code --name=value}; empty if it is no flag. */
    public static Optional<Flag> flag(String word) {
        Matcher flag = FLAG.matcher(word);
        return flag.matches() ? Optional.of(new Flag(flag.group(1), flag.group(2))) : Optional.empty();
    }

    /** Go's spellings of a boolean. */
    public static boolean bool(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw new BadInput("'" + text + "' is neither true nor false");
        };
    }
}
