package dev.trimtab.cli;

import dev.trimtab.cli.flags.GoSyntax;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.tools.migration.Flag;
import dev.trimtab.tools.migration.Parser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Parses and checks a command's flags as the command does, but apart from this machine's variables and files. */
final class CommandParser<T> implements Parser {
    private final Supplier<T> command;
    private final Consumer<T> check;
    private final CommandSpec options;

    private CommandParser(Supplier<T> command, Consumer<T> check) {
        this.command = command;
        this.check = check;
        this.options = parser(command.get(), new StringWriter()).getCommandSpec();
    }

    static Parser run() {
        return new CommandParser<>(RunCommand::new, RunCommand::check);
    }

    static Parser nanny() {
        return new CommandParser<>(NannyCommand::new, nanny -> {
            var _ = nanny.config();
        });
    }

    @Override
    public CommandSpec options() {
        return options;
    }

    @Override
    public Optional<Flag> flag(String word) {
        return GoSyntax.flag(word);
    }

    @Override
    public boolean ignores(String word) {
        return GoSyntax.normalise(options, List.of(word), _ -> {}).isEmpty();
    }

    @Override
    public CommandSpec accept(List<String> words, Consumer<String> warn) {
        T instance = command.get();
        StringWriter warnings = new StringWriter();
        CommandLine parser = parser(instance, warnings);
        try {
            parser.parseArgs(GoSyntax.normalise(
                            options,
                            words.stream().filter(word -> !opensFile(word)).toList(),
                            warn)
                    .toArray(String[]::new));
            if (parser.isUsageHelpRequested()) {
                throw new BadInput("--help would print the usage, and run nothing");
            }
            check.accept(instance);
        } catch (CommandLine.UnmatchedArgumentException e) {
            throw new BadInput(Cli.usageMessage(e), e);
        } catch (CommandLine.ParameterException | IllegalArgumentException e) {
            throw new BadInput(String.valueOf(e.getMessage()), e);
        }
        warnings.toString()
                .lines()
                .map(line -> line.replaceFirst("^warning: ", ""))
                .forEach(warn);
        return parser.getCommandSpec();
    }

    /** Prometheus's files are opened as their flags are checked, and those of a manifest are in its pod. */
    private boolean opensFile(String word) {
        OptionSpec option = flag(word)
                .map(flag -> options.optionsMap().get("--" + flag.name()))
                .orElse(null);
        CommandSpec prometheus = options.mixins().get("prometheus");
        return option != null
                && prometheus != null
                && prometheus.options().contains(option)
                && option.paramLabel().equals("FILE");
    }

    private static CommandLine parser(Object command, StringWriter messages) {
        PrintWriter writer = new PrintWriter(messages);
        return new Cli(writer, writer, Map.of()).parser(command);
    }
}
