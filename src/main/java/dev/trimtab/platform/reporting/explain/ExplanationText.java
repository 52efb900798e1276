package dev.trimtab.platform.reporting.explain;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An explanation in a few lines: what holds and from which numbers, how one thing led to another, and what happened before. */
public final class ExplanationText {
    private static final int CURRENT = 8;
    private static final int EARLIER = 8;

    private ExplanationText() {}

    public static String render(
            Ref.Id id, List<DecisionJson> decisions, Set<String> observedScalers, Period period, Instant now) {
        Instant at = period.at();
        List<String> lines = new ArrayList<>(List.of(id
                + (at == null ? "" : " at " + at.truncatedTo(ChronoUnit.SECONDS))
                + observedNote(decisions, observedScalers)));
        List<DecisionJson> current = decisions.stream()
                .filter(decision -> decision.sequence() == 0)
                .sorted(Comparator.comparing(
                        decision -> decision.subject().kind().equals("Pod") && !isAbout(decision, id)))
                .toList();
        if (decisions.isEmpty()) {
            lines.add(
                    period.equals(Period.USUAL)
                            ? "  No scaler has decided anything about it."
                            : "  No Decision about it is on record for that time.");
        }
        current.stream().limit(CURRENT).forEach(decision -> lines.addAll(inFull(decision, id, now)));
        if (current.size() > CURRENT) {
            lines.add("  ... and " + (current.size() - CURRENT) + " more; -o json lists all.");
        }
        List<DecisionJson> others = decisions.stream()
                .filter(decision -> decision.sequence() != 0
                        && decision.link() == 0
                        && current.stream().noneMatch(lasting -> continues(lasting, decision)))
                .toList();
        List<DecisionJson> earlier = others.stream()
                .filter(decision -> !decision.instant().isAfter(period.end()))
                .toList();
        Set<DecisionJson> chosen = earlier.stream()
                .sorted(Comparator.comparing(decision -> !decision.notable()))
                .limit(period.since() == null ? EARLIER : Long.MAX_VALUE)
                .collect(Collectors.toSet());
        section(
                lines,
                "Cause and effect",
                decisions.stream()
                        .filter(decision -> decision.link() > 0)
                        .sorted(Comparator.comparingInt(DecisionJson::link)),
                id);
        section(lines, "Earlier", earlier.stream().filter(chosen::contains), id);
        if (earlier.size() > chosen.size()) {
            lines.add("  ... and more; --since 12h lists all of that time.");
        }
        section(
                lines,
                "Afterwards",
                others.reversed().stream().filter(decision -> decision.instant().isAfter(period.end())),
                id);
        return printable(lines);
    }

    /** Names and messages quote users' text, which must not drive the terminal. */
    static String printable(List<String> lines) {
        return lines.stream()
                .map(line -> CharMatcher.javaIsoControl().replaceFrom(line, ' ') + "\n")
                .collect(Collectors.joining());
    }

    private static void section(List<String> lines, String title, Stream<DecisionJson> decisions, Ref.Id id) {
        List<String> body = decisions
                .flatMap(decision -> Stream.concat(
                        Stream.of("  " + time(decision) + " " + decision.scaler() + " " + decision.reason()
                                + on(decision, id) + ": " + decision.message()),
                        facts(decision).filter(_ -> decision.notable()).stream()))
                .toList();
        if (!body.isEmpty()) {
            lines.add(title);
            lines.addAll(body);
        }
    }

    private static Optional<String> facts(DecisionJson decision) {
        return Optional.of(decision.facts())
                .filter(facts -> !facts.isEmpty())
                .map(facts ->
                        "    " + Joiner.on("  ").withKeyValueSeparator('=').join(facts));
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
                + " (" + time(decision) + ")");
        lines.add("    " + decision.message());
        facts(decision).ifPresent(lines::add);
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

    private static Instant time(DecisionJson decision) {
        return decision.instant().truncatedTo(ChronoUnit.SECONDS);
    }
}
