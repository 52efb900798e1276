package dev.trimtab.core.decision;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Words an action that an observer has only decided on. */
final class Conditional {
    /** How the sentences of actions begin, and how they read in the conditional. */
    private static final Map<String, String> OPENINGS = Map.of(
            "Would ",
            "Would ",
            "Resized ",
            "Would resize ",
            "Recommends ",
            "Would recommend ",
            "Removing ",
            "Would remove ",
            "Consolidating: ",
            "Would consolidate: ",
            "Giving up ",
            "Would give up ",
            "Scale-up: setting ",
            "Would set ",
            "Scale-down: removing ",
            "Would remove ",
            "pod triggered ",
            "The pod would trigger ",
            "expected pods triggered ",
            "Expected pods would trigger ");

    /** These change nothing outside the process. */
    private static final Set<Action> REAL_ANYWAY = EnumSet.of(Action.HOLD, Action.CHECK, Action.FORECAST);

    private Conditional() {}

    static String of(Action action, String message) {
        if (REAL_ANYWAY.contains(action)) {
            return message;
        }
        return OPENINGS.entrySet().stream()
                .filter(opening -> message.startsWith(opening.getKey()))
                .map(opening ->
                        opening.getValue() + message.substring(opening.getKey().length()))
                .findFirst()
                .orElseGet(() -> "Would " + action.label().replace('-', ' ') + ". " + message);
    }
}
