package dev.trimtab.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.trimtab.cli.flags.CoreFlags;
import dev.trimtab.cli.flags.GoSyntax;
import dev.trimtab.cli.flags.NannyFlags;
import dev.trimtab.cli.flags.UpstreamFlags;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Spelling;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs it, and turns any failure into one line and an exit status. */
public final class Cli {
    private static final int FAILED = 1;
    private static final int BAD_USAGE = 2;

    private final List<Class<?>> commands;
    private final PrintWriter out;
    private final PrintWriter err;
    private final Map<String, String> environment;

    public Cli(PrintWriter out, PrintWriter err, Map<String, String> environment) {
        this(TrimtabCommand.COMMANDS, out, err, environment);
    }

    public Cli(List<Class<?>> commands, PrintWriter out, PrintWriter err, Map<String, String> environment) {
        this.commands = commands;
        this.out = out;
        this.err = err;
        this.environment = environment;
    }

    public int execute(String... arguments) {
        List<String> words = commandFirst(List.of(arguments));
        CommandLine root = rootFor(words.isEmpty() ? "" : words.getFirst())
                .setParameterExceptionHandler((failure, _) -> report(usageMessage(failure), BAD_USAGE))
                .setExecutionExceptionHandler((failure, _, parsed) -> report(failure, verbose(parsed)));
        try {
            return root.execute(normalise(root, words));
        } catch (BadInput e) {
            return report(String.valueOf(e.getMessage()), BAD_USAGE);
        } finally {
            out.flush();
            err.flush();
        }
    }

    CommandLine parser() {
        return rootFor("");
    }

    CommandLine parser(Object command) {
        return configured(new CommandLine(command));
    }

    /** As with kubectl, the flags that choose the cluster may come before the command. */
    private static List<String> commandFirst(List<String> arguments) {
        int command = 0;
        while (command < arguments.size() && arguments.get(command).matches("--(kubeconfig|context)(=.*)?")) {
            command += arguments.get(command).contains("=") ? 1 : 2;
        }
        List<String> words = new ArrayList<>(arguments);
        if (command < words.size()) {
            words.addFirst(words.remove(command));
        }
        return words;
    }

    private CommandLine rootFor(String firstArgument) {
        CommandLine root = new CommandLine(new TrimtabCommand());
        TrimtabCommand.commands(commands, firstArgument).forEach(root::addSubcommand);
        return configured(root);
    }

    private CommandLine configured(CommandLine command) {
        return command.setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpAutoWidth(false)
                .setUsageHelpWidth(120)
                .setUsageHelpLongOptionsMaxWidth(44)
                .setDefaultValueProvider(this::fromEnvironment)
                .registerConverter(Duration.class, converter(Durations::parse))
                .registerConverter(Quantity.class, converter(Quantity::parse))
                .registerConverter(Path.class, converter(text -> Path.of(text)))
                .registerConverter(Boolean.class, converter(GoSyntax::bool))
                .registerConverter(boolean.class, converter(GoSyntax::bool));
    }

    private String[] normalise(CommandLine root, List<String> arguments) {
        CommandLine command = root;
        int depth = 0;
        while (depth < arguments.size() && command.getSubcommands().containsKey(arguments.get(depth))) {
            command = requireNonNull(command.getSubcommands().get(arguments.get(depth++)));
        }
        command.getCommandSpec()
                .usageMessage()
                .showDefaultValues(true)
                .abbreviateSynopsis(true)
                .sortOptions(false);
        List<String> flags =
                GoSyntax.normalise(command.getCommandSpec(), arguments.subList(depth, arguments.size()), warning -> {
                    err.println("warning: " + warning);
                    err.flush();
                });
        return Stream.concat(arguments.subList(0, depth).stream(), flags.stream())
                .toArray(String[]::new);
    }

    private @Nullable String fromEnvironment(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option)
                || !(option.command().userObject() instanceof UpstreamFlags.Aware)) {
            return null;
        }
        return Arrays.stream(option.names())
                .filter(name -> name.startsWith("--"))
                .map(name -> environment.get(
                        "TRIMTAB_" + name.substring(2).replace('-', '_').toUpperCase(Locale.ROOT)))
                // Kubernetes sets TRIMTAB_PORT=tcp://... in every pod that shares a namespace with our Service.
                .filter(value -> value != null && !value.startsWith("tcp://"))
                .findFirst()
                // picocli expands ${...} and $$ in a default value, and a password may hold either.
                .map(value -> value.replace("$", "$$"))
                .orElse(null);
    }

    private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parse) {
        return text -> {
            try {
                return parse.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    static String usageMessage(ParameterException failure) {
        CommandSpec command = failure.getCommandLine().getCommandSpec();
        String problem = failure instanceof UnmatchedArgumentException unmatched
                ? unknown(unmatched, command)
                : failure.getMessage() + nearestConstant(failure);
        return problem + "; see `" + command.qualifiedName() + " --help`";
    }

    private static String unknown(UnmatchedArgumentException failure, CommandSpec command) {
        // Only the name: the value of a mistyped flag may be a secret.
        String name = failure.getUnmatched().getFirst().replaceFirst("(?s)=.*", "");
        if (failure.isUnknownOption()) {
            return "unknown flag " + name
                    + Spelling.suggestion(
                            name,
                            command.optionsMap().keySet().stream()
                                    .filter(known -> known.startsWith("--"))
                                    .toList());
        }
        return command.subcommands().isEmpty()
                ? String.valueOf(failure.getMessage())
                : "unknown command " + name
                        + Spelling.suggestion(name, command.subcommands().keySet());
    }

    private static String nearestConstant(ParameterException failure) {
        ArgSpec argument = failure.getArgSpec();
        Iterable<String> constants = argument == null ? null : argument.completionCandidates();
        return constants == null || failure.getValue() == null
                ? ""
                : Spelling.suggestion(
                        failure.getValue(),
                        Streams.stream(constants)
                                .map(name -> name.toLowerCase(Locale.ROOT))
                                .toList());
    }

    /** As parsed, so that every spelling counts, and the environment and klog's level too. */
    private static boolean verbose(ParseResult parsed) {
        return parsed.asCommandLineList().stream()
                .flatMap(command -> mixins(command.getCommandSpec()))
                .anyMatch(flags -> switch (flags) {
                    case CommonOptions common -> common.verbose;
                    case CoreFlags core -> core.verbose();
                    case NannyFlags nanny -> nanny.verbose();
                    default -> false;
                });
    }

    private static Stream<Object> mixins(CommandSpec command) {
        return command.mixins().values().stream()
                .flatMap(mixin -> Stream.concat(Stream.of(mixin.userObject()), mixins(mixin)));
    }

    private int report(Exception failure, boolean verbose) {
        if (verbose) {
            failure.printStackTrace(err);
        }
        return switch (failure) {
            case BadInput _ -> report(String.valueOf(failure.getMessage()), BAD_USAGE);
            case Failure _ -> report(String.valueOf(failure.getMessage()), FAILED);
            default -> report(failure + (verbose ? "" : " (--verbose shows where)"), FAILED);
        };
    }

    private int report(String message, int status) {
        err.println("trimtab: " + message.replaceAll("\\s*\\R\\s*", " "));
        return status;
    }
}
