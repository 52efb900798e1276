package dev.trimtab.core.scheduling;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version as semver.org orders them. */
record SemanticVersion(long major, long minor, long patch, List<String> preRelease)
        implements Comparable<SemanticVersion> {
    private static final Pattern SYNTAX =
            Pattern.compile("(\\d{1,18})\\.(\\d{1,18})\\.(\\d{1,18})(?:-([^+]+))?(?:\\+.*)?");
    private static final Comparator<String> PARTS = Comparator.comparing(
                    (String part) -> Objects.requireNonNullElse(Longs.tryParse(part), Long.MAX_VALUE))
            .thenComparing(Comparator.naturalOrder());
    private static final Comparator<SemanticVersion> ORDER = Comparator.comparingLong(SemanticVersion::major)
            .thenComparingLong(SemanticVersion::minor)
            .thenComparingLong(SemanticVersion::patch)
            .thenComparing(version -> version.preRelease().isEmpty())
            .thenComparing(SemanticVersion::preRelease, Comparators.lexicographical(PARTS));

    static SemanticVersion parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a version such as 1.2.3");
        }
        return new SemanticVersion(
                Long.parseLong(parts.group(1)),
                Long.parseLong(parts.group(2)),
                Long.parseLong(parts.group(3)),
                parts.group(4) == null ? List.of() : Splitter.on('.').splitToList(parts.group(4)));
    }

    @Override
    public int compareTo(SemanticVersion other) {
        return ORDER.compare(this, other);
    }
}
