package dev.trimtab.cli;

import com.google.common.base.Joiner;
import dev.trimtab.cli.flags.UpstreamFlags;
import dev.trimtab.core.model.Durations;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes docs/flags.md from the commands themselves. */
final class FlagReference {
    private FlagReference() {}

    static String render() {
        CommandLine root =
                new Cli(new PrintWriter(new StringWriter()), new PrintWriter(new StringWriter()), Map.of()).parser();
        StringBuilder page = new StringBuilder("""
                # Commands and flags

                `./trimtab generate` writes this page from the code, and a test fails if it is stale.

                Flags take one dash or two, and Go's syntax: `10m`, `1h30m`, `--flag=false`. Each flag of `run` and `nanny` can also be
                set in the environment, `--scan-interval` as `TRIMTAB_SCAN_INTERVAL`; the command line wins. Every command has `--help`
                and `--verbose`, which logs more and shows stack traces.

                Results go to standard output and logs to standard error. The exit status is 0 for done, 1 for failed, and 2 for bad
                usage or bad input.
                """);
        commands(root).forEach(command -> describe(command, page));
        return page.toString();
    }

    private static Stream<CommandSpec> commands(CommandLine parent) {
        return parent.getSubcommands().values().stream()
                .flatMap(command ->
                        command.getSubcommands().isEmpty() ? Stream.of(command.getCommandSpec()) : commands(command));
    }

    private static void describe(CommandSpec command, StringBuilder page) {
        page.append("\n## `").append(command.qualifiedName());
        command.positionalParameters().forEach(parameter -> page.append(' ').append(parameter.paramLabel()));
        page.append("`\n\n")
                .append(String.join(" ", command.usageMessage().description()))
                .append("\n");
        List<OptionSpec> options = command.options().stream()
                .filter(option -> !option.usageHelp() && !option.longestName().equals("--verbose"))
                .toList();
        if (!options.isEmpty()) {
            page.append("\n| Flag | Default | Meaning |\n|---|---|---|\n");
            options.forEach(option -> page.append("| %s | %s | %s |\n"
                    .formatted(
                            Arrays.stream(option.names())
                                    .map(name -> "`" + name + "`")
                                    .collect(Collectors.joining(", ")),
                            defaultOf(option),
                            String.join(" ", option.description())
                                    .replace("|", "\\|")
                                    .replace("%%", "%"))));
        }
        if (command.userObject() instanceof UpstreamFlags.Aware aware) {
            describe(aware.upstream(), page);
        }
    }

    private static void describe(UpstreamFlags upstream, StringBuilder page) {
        page.append("\nUpstream's flags that are accepted with a warning and have no effect: ")
                .append(listed(upstream.ignored().stream()))
                .append(".\n");
        if (!upstream.refused().isEmpty()) {
            page.append("\n| Refused, unless set to upstream's default | Why |\n|---|---|\n");
            upstream.refused().entrySet().stream()
                    .collect(Collectors.groupingBy(
                            flag -> flag.getValue().reason(),
                            TreeMap::new,
                            Collectors.mapping(Map.Entry::getKey, Collectors.toList())))
                    .forEach((reason, flags) -> page.append("| %s | %s |\n".formatted(listed(flags.stream()), reason)));
        }
    }

    /** A flag has its default from its annotation, or else from its field. */
    private static String defaultOf(OptionSpec option) {
        Object initial = option.defaultValue() == null ? option.initialValue() : option.defaultValue();
        String text = switch (initial) {
            case null -> "";
            case Enum<?> constant -> constant.toString().toLowerCase(Locale.ROOT);
            case Duration duration -> Durations.format(duration);
            case Collection<?> items -> Joiner.on(',').join(items);
            case Map<?, ?> entries -> Joiner.on(',').withKeyValueSeparator('=').join(entries);
            default -> initial.toString();
        };
        return text.isEmpty() ? "" : "`" + text + "`";
    }

    private static String listed(Stream<String> flags) {
        return flags.sorted().map(name -> "`--" + name + "`").collect(Collectors.joining(", "));
    }
}
