package dev.trimtab.tools.input;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Refuses two spellings of one container's name, which would split its history without a word. */
final class ContainerNames {
    /** More than the recommender takes, and it says so. */
    private static final int MOST_REMEMBERED = 10_000;

    private final Set<String> seen = new HashSet<>();
    private final Map<String, String> spellings = new HashMap<>();

    String check(String name) {
        if (seen.size() < MOST_REMEMBERED && seen.add(name)) {
            String plain = Normalizer.normalize(name, Normalizer.Form.NFKC)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N}-]", "");
            String other = spellings.putIfAbsent(plain, name);
            if (other != null) {
                throw new BadCell("looks like another spelling of " + Row.quote(other) + " above; spell them alike");
            }
        }
        return name;
    }
}
