package dev.trimtab.tools.migration;

import dev.trimtab.core.model.BadInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Gives flags to the real parser, and takes out the one that it objects to until it accepts the rest.
 *
 * @param values null if it objects to something that is no one flag, which is then the problem
 */
record FlagTrial(
        List<Argument> accepted,
        Map<Argument, String> refused,
        List<String> warnings,
        @Nullable CommandSpec values,
        String problem) {
    /** An objection that names one of the {@code unknown}, whose values we lack, ends the trial and blames nothing. */
    static FlagTrial of(Parser parser, List<Argument> arguments, List<Argument> unknown) {
        List<Argument> rest = new ArrayList<>(arguments);
        Map<Argument, String> refused = new LinkedHashMap<>();
        while (true) {
            List<String> warnings = new ArrayList<>();
            try {
                return new FlagTrial(rest, refused, warnings, parser.accept(words(rest), warnings::add), "");
            } catch (BadInput e) {
                String problem = String.valueOf(e.getMessage());
                if (unknown.stream().anyMatch(argument -> argument.namedIn(problem))) {
                    return new FlagTrial(rest, refused, warnings, null, "");
                }
                Argument culprit = culprit(parser, rest, problem).orElse(null);
                if (culprit == null) {
                    return new FlagTrial(rest, refused, warnings, null, problem);
                }
                refused.put(culprit, culprit.secret() ? problem.replace(culprit.value(), Secrets.HIDDEN) : problem);
                rest.remove(culprit);
            }
        }
    }

    /** The flag that the message names first. Among several of that name, the one without which it says otherwise. */
    private static Optional<Argument> culprit(Parser parser, List<Argument> arguments, String problem) {
        int first = arguments.stream()
                .mapToInt(argument -> argument.positionIn(problem))
                .min()
                .orElse(0);
        List<Argument> suspects = arguments.reversed().stream()
                .filter(argument -> argument.positionIn(problem) == first)
                .toList();
        Optional<Argument> named = suspects.stream().findFirst().filter(argument -> argument.namedIn(problem));
        if (named.isPresent() ? suspects.size() == 1 : problem.contains("--")) {
            return named;
        }
        return suspects.stream()
                .filter(suspect -> !problem.equals(objection(
                        parser,
                        arguments.stream()
                                .filter(other -> !other.equals(suspect))
                                .toList())))
                .findFirst()
                .or(() -> named);
    }

    private static String objection(Parser parser, List<Argument> arguments) {
        try {
            parser.accept(words(arguments), _ -> {});
            return "";
        } catch (BadInput e) {
            return String.valueOf(e.getMessage());
        }
    }

    private static List<String> words(List<Argument> arguments) {
        return arguments.stream().map(argument -> argument.flag().word()).toList();
    }
}
