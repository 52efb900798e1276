package dev.trimtab.platform.reporting.explain;

import com.google.common.base.CharMatcher;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.reporting.DecisionJson;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** An explanation in a few lines: what holds now and from which numbers, then what happened before. */
public final class ExplanationText {
    private static final int CURRENT = 8;
    private static final int EARLIER = 5;

    private ExplanationText() {}

    public static String render(Ref.Id id, List<DecisionJson> decisions, Set<String> observedScalers, Instant now) {
        List<String> lines = new ArrayList<>(List.of(id + observedNote(decisions, observedScalers)));
        List<DecisionJson> current = decisions.stream()
                .filter(decision -> decision.sequence() == 0)
                .sorted(Comparator.comparing(
                        decision -> decision.subject().kind().equals("Pod") && !isAbout(decision, id)))
                .toList();
        List<DecisionJson> earlier = decisions.stream()
                .filter(decision ->
                        decision.sequence() != 0 && current.stream().noneMatch(lasting -> continues(lasting, decision)))
                .toList();
        if (decisions.isEmpty()) {
            lines.add("  No scaler has decided anything about it.");
        }
        current.stream().limit(CURRENT).forEach(decision -> lines.addAll(inFull(decision, id, now)));
        if (current.size() > CURRENT) {
            lines.add("  ... and " + (current.size() - CURRENT) + " more; -o json lists all.");
        }
        if (!earlier.isEmpty()) {
            lines.add("Earlier");
            earlier.stream()
                    .limit(EARLIER)
                    .forEach(decision -> lines.add("  " + ago(decision, now) + ", " + decision.scaler() + " "
                            + decision.reason() + on(decision, id) + ": " + decision.message()));
        }
        // Names and messages quote users' text, which must not drive the terminal.
        return lines.stream()
                .map(line -> CharMatcher.javaIsoControl().replaceFrom(line, ' ') + "\n")
                .collect(Collectors.joining());
    }

    private static String observedNote(List<DecisionJson> decisions, Set<String> observedScalers) {
        List<String> deciders =
                decisions.stream().map(DecisionJson::scaler).distinct().toList();
        List<String> observed =
                deciders.stream().filter(observedScalers::contains).toList();
        if (observed.isEmpty()) {
            return "";
        }
        return " (observed only: nothing below"
                + (observed.equals(deciders) ? "" : " from " + String.join(" or ", observed)) + " was carried out)";
    }

    private static List<String> inFull(DecisionJson decision, Ref.Id id, Instant now) {
        List<String> lines = new ArrayList<>();
        lines.add("  " + decision.scaler() + ": " + decision.action() + ", " + decision.reason() + on(decision, id)
                + " (" + ago(decision, now) + ")");
        lines.add("    " + decision.message());
        if (!decision.facts().isEmpty()) {
            lines.add("    "
                    + decision.facts().entrySet().stream()
                            .map(fact -> fact.getKey() + "=" + fact.getValue())
                            .collect(Collectors.joining("  ")));
        }
        String next = decision.nextChange();
        if (next != null && Instant.parse(next).isAfter(now)) {
            lines.add("    Can change in " + Durations.format(Duration.between(now, Instant.parse(next))) + ", at "
                    + Instant.parse(next).truncatedTo(ChronoUnit.SECONDS) + ".");
        }
        return lines;
    }

    /** The feed has the moment at which a lasting hold began, which is not worth a line of its own. */
    private static boolean continues(DecisionJson lasting, DecisionJson earlier) {
        return earlier.action().equals(Action.HOLD.label())
                && lasting.subject().equals(earlier.subject())
                && lasting.reason().equals(earlier.reason());
    }

    private static boolean isAbout(DecisionJson decision, Ref.Id id) {
        return decision.subject().toString().equalsIgnoreCase(id.toString());
    }

    private static String on(DecisionJson decision, Ref.Id id) {
        return isAbout(decision, id) ? "" : " on " + decision.subject();
    }

    private static String ago(DecisionJson decision, Instant now) {
        Duration age = Duration.between(Instant.parse(decision.time()), now);
        return age.toSeconds() < 1 ? "just now" : Durations.format(age) + " ago";
    }
}
