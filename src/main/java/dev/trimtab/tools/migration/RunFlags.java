package dev.trimtab.tools.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** The flags of several programs as those of one {@code run}. Where they disagree the first wins, and it is said. */
final class RunFlags {
    private record Choice(Argument argument, Installed from) {}

    private final Parser parser;
    private final Map<String, Choice> chosen = new LinkedHashMap<>();
    private final List<String> conflicts = new ArrayList<>();
    private final FlagTrial trial;

    RunFlags(List<Invocation> invocations, Parser parser) {
        this.parser = parser;
        Map<UpstreamProgram, Installed> first = new EnumMap<>(UpstreamProgram.class);
        invocations.stream()
                .filter(invocation -> invocation.installed().program() != UpstreamProgram.NANNY)
                .sorted(Comparator.comparing((Invocation invocation) ->
                                invocation.installed().program())
                        .thenComparing(RunFlags::isAlternative))
                .forEach(invocation ->
                        add(invocation, first.putIfAbsent(invocation.installed().program(), invocation.installed())));
        trial = FlagTrial.of(
                parser, chosen.values().stream().map(Choice::argument).toList(), List.of());
        trial.refused()
                .forEach((argument, why) -> conflicts.add(
                        argument.shown() + " is left out, since it does not go with the other flags: " + why));
        if (!trial.problem().isEmpty()) {
            conflicts.add("The flags do not go together: " + trial.problem());
        }
    }

    List<String> words() {
        return trial.accepted().stream().map(argument -> argument.flag().word()).toList();
    }

    List<String> conflicts() {
        return conflicts;
    }

    /** The options of the equivalent command, with their values. */
    CommandSpec settings() {
        return Objects.requireNonNullElseGet(trial.values(), () -> parser.accept(List.of(), _ -> {}));
    }

    /** A recommender with a name of its own serves few VPAs, so the default one's flags go first. */
    private static boolean isAlternative(Invocation invocation) {
        return invocation.carried().stream()
                .anyMatch(argument -> argument.name().equals("--recommender-name")
                        && !argument.value().equals(Vpa.DEFAULT_RECOMMENDER));
    }

    private void add(Invocation invocation, @Nullable Installed earlier) {
        Installed from = invocation.installed();
        if (earlier != null) {
            conflicts.add(
                    "%s is installed beside %s. One Trimtab replaces one of them, and the command has the flags of the latter."
                            .formatted(from, earlier));
        }
        invocation.carried().stream().flatMap(RunFlags::entries).forEach(argument -> {
            Choice choice = earlier == null
                    ? chosen.putIfAbsent(setting(argument), new Choice(argument, from))
                    : chosen.get(setting(argument));
            if (choice != null && !same(choice.argument(), argument)) {
                conflicts.add("%s has %s, but %s has %s. One process has one value, and the command has the first."
                        .formatted(choice.from(), choice.argument().shown(), from, argument.shown()));
            }
        });
    }

    /** Each feature gate is a setting of its own. */
    private static Stream<Argument> entries(Argument argument) {
        return isMap(argument)
                ? Splitter.on(',')
                        .omitEmptyStrings()
                        .splitToStream(argument.value())
                        .map(entry -> new Argument(new Flag(argument.flag().name(), entry), argument.option()))
                : Stream.of(argument);
    }

    private static String setting(Argument argument) {
        String entry = isMap(argument) ? argument.value().replaceFirst("=.*", "") : argument.value();
        return argument.name() + (argument.repeatable() ? " " + entry : "");
    }

    private static boolean isMap(Argument argument) {
        return requireNonNull(argument.option()).typeInfo().isMap();
    }

    /** By what they mean, so that {@code 60s} is {@code 1m}. */
    private boolean same(Argument one, Argument other) {
        try {
            return one.value().equals(other.value()) || Objects.equals(meaning(one), meaning(other));
        } catch (BadInput _) {
            return false;
        }
    }

    private @Nullable Object meaning(Argument argument) {
        return parser.accept(List.of(argument.flag().word()), _ -> {})
                .findOption(argument.name())
                .getValue();
    }
}
