package dev.trimtab.core.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a mistyped one was meant to be. */
public final class Spelling {
    private static final int LONGEST_NAME = 200;

    private Spelling() {}

    /** A clause for the end of a message, or nothing if no name is near. */
    public static String suggestion(String given, Collection<String> known) {
        return nearest(given, known)
                .map(name -> " (did you mean " + name + "?)")
                .orElse("");
    }

    /** Near means that a third of the letters at most are wrong, or that the name only goes on. */
    static Optional<String> nearest(String given, Collection<String> known) {
        if (given.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        String typed = given.toLowerCase(Locale.ROOT);
        Comparator<String> closest = Comparator.<String>comparingInt(
                        name -> distance(typed, name.toLowerCase(Locale.ROOT)))
                .thenComparing(Comparator.naturalOrder());
        return known.stream()
                .filter(name -> distance(typed, name.toLowerCase(Locale.ROOT)) <= Math.max(1, typed.length() / 3)
                        || (typed.length() > 3 && name.startsWith(typed)))
                .min(closest);
    }

    /** Letters added, dropped, changed or swapped with their neighbour. */
    private static int distance(String one, String other) {
        int[][] edits = new int[one.length() + 1][other.length() + 1];
        for (int i = 0; i <= one.length(); i++) {
            for (int j = 0; j <= other.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int changed = edits[i - 1][j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
                boolean swapped = i > 1
                        && j > 1
                        && one.charAt(i - 1) == other.charAt(j - 2)
                        && one.charAt(i - 2) == other.charAt(j - 1);
                edits[i][j] = Math.min(
                        swapped ? Math.min(changed, edits[i - 2][j - 2] + 1) : changed,
                        Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
        }
        return edits[one.length()][other.length()];
    }
}
