package dev.trimtab.tools.migration;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.UpstreamProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/**
 * An installed program's flags, judged.
 *
 * @param carried those that go into the equivalent command
 * @param values what the parser made of the accepted ones; null if it accepts no subset
 */
record Invocation(
        Installed installed,
        Assessment.Judged judged,
        List<Argument> carried,
        @Nullable CommandSpec values) {
    static final int MOST_FLAGS = 500;

    static Invocation judge(Installed installed, Parser parser) {
        List<Argument> given = Argument.of(installed.words(), parser);
        if (given.size() > MOST_FLAGS) {
            return new Invocation(
                    installed,
                    judged(
                            installed,
                            parser,
                            List.of(Finding.refused("its flags", "there are more than " + MOST_FLAGS))),
                    List.of(),
                    null);
        }
        // The last of equal flags is the one that counts.
        List<Argument> arguments = given.reversed().stream().distinct().toList().reversed();
        List<Argument> ours = arguments.stream()
                .filter(argument -> argument.option() != null && !overridden(argument, arguments))
                .toList();
        FlagTrial trial = FlagTrial.of(
                parser,
                Stream.concat(
                                implied(installed, ours, parser),
                                ours.stream().filter(argument -> !argument.unresolved()))
                        .toList(),
                ours.stream().filter(Argument::unresolved).toList());
        List<Finding> findings = new ArrayList<>();
        for (Argument argument : arguments) {
            findings.add(
                    argument.option() == null
                            ? notOurs(argument, parser)
                            : ours.contains(argument)
                                    ? finding(argument, trial, installed.program())
                                    : Finding.changed(argument.shown(), "a later " + argument.name() + " replaces it"));
        }
        if (!trial.problem().isEmpty()) {
            findings.add(Finding.refused("its flags together", trial.problem()));
        }
        if (installed.program() == UpstreamProgram.CLUSTER_AUTOSCALER
                && ours.stream().noneMatch(argument -> argument.name().equals("--cloud-provider"))) {
            findings.add(Finding.refused(
                    "no --cloud-provider", "there is no default provider, and no node is scaled without one"));
        }
        if (installed.words().stream()
                        .anyMatch(word -> Installed.VARIABLE.matcher(word).matches())
                && given.stream().noneMatch(Argument::unresolved)) {
            findings.add(
                    Finding.changed("a variable among its arguments", "the flags that it may hold were not checked"));
        }
        return new Invocation(
                installed,
                judged(installed, parser, findings),
                trial.accepted().stream()
                        .filter(argument -> Differences.leftOut(argument).isEmpty())
                        .toList(),
                trial.values());
    }

    private static Assessment.Judged judged(Installed installed, Parser parser, List<Finding> findings) {
        return new Assessment.Judged(
                installed.program().title(),
                installed.workload().toString(),
                installed.container(),
                parser.options().name(),
                findings);
    }

    private static boolean overridden(Argument argument, List<Argument> all) {
        return !argument.repeatable()
                && all.subList(all.indexOf(argument) + 1, all.size()).stream()
                        .anyMatch(later -> later.name().equals(argument.name()));
    }

    /** A nanny reads its namespace from its own environment, and not from ours. */
    private static Stream<Argument> implied(Installed installed, List<Argument> given, Parser parser) {
        if (installed.program() != UpstreamProgram.NANNY
                || given.stream().anyMatch(argument -> argument.name().equals("--namespace"))) {
            return Stream.empty();
        }
        String namespace = installed
                .variables()
                .getOrDefault("MY_POD_NAMESPACE", installed.workload().key().namespace());
        return Argument.of(List.of("--namespace=" + namespace), parser).stream();
    }

    /** Nothing is known of an unknown flag's value, so it is not shown. */
    private static Finding notOurs(Argument argument, Parser parser) {
        try {
            return parser.ignores(argument.flag().word())
                    ? Finding.changed(argument.shown(), "accepted, and has no effect; left out")
                    : Finding.refused(
                            argument.hidden(), "`trimtab " + parser.options().name() + "` has no such flag");
        } catch (BadInput e) {
            return Finding.refused(argument.shown(), String.valueOf(e.getMessage()));
        }
    }

    private static Finding finding(Argument argument, FlagTrial trial, UpstreamProgram program) {
        String subject = argument.shown();
        String refusal = trial.refused().get(argument);
        if (refusal != null) {
            return Finding.refused(subject, refusal);
        }
        if (argument.unresolved() && !argument.secret()) {
            return Finding.changed(subject, "not checked, and left out: its value is known only in the pod");
        }
        if (program == UpstreamProgram.NANNY) {
            return Finding.of(
                    subject,
                    trial.warnings().stream()
                            .filter(warning -> argument.positionIn(warning) == 0)
                            .toList());
        }
        return Finding.of(
                subject, Differences.leftOut(argument).map(List::of).orElseGet(() -> Differences.of(argument)));
    }
}
