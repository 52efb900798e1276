package dev.trimtab.core.decision;

import com.google.common.collect.ImmutableSet;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Decision's facts, in the order given. Every object has a few Decisions at all times, so each is one array. */
final class Facts extends AbstractMap<String, String> {
    private static final Facts NONE = new Facts(new String[0]);

    /** A name, its value, the next name, and so on. */
    private final String[] pairs;

    private Facts(String[] pairs) {
        this.pairs = pairs;
    }

    static Facts copyOf(Map<String, String> facts) {
        if (facts instanceof Facts same) {
            return same;
        }
        List<String> pairs = new ArrayList<>(2 * facts.size());
        facts.forEach((name, value) -> {
            pairs.add(name);
            pairs.add(value);
        });
        return pairs.isEmpty() ? NONE : new Facts(pairs.toArray(String[]::new));
    }

    /** A name that is there already keeps its place. */
    Facts with(String name, String value) {
        int at = indexOf(name);
        String[] more = Arrays.copyOf(pairs, Math.max(pairs.length, at + 2));
        more[at] = name;
        more[at + 1] = value;
        return new Facts(more);
    }

    @Override
    public @Nullable String get(@Nullable Object name) {
        int at = indexOf(name);
        return at < pairs.length ? pairs[at + 1] : null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return (other instanceof Facts facts && Arrays.equals(pairs, facts.pairs)) || super.equals(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }

    @Override
    public int size() {
        return pairs.length / 2;
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        ImmutableSet.Builder<Entry<String, String>> entries = ImmutableSet.builder();
        for (int at = 0; at < pairs.length; at += 2) {
            entries.add(Map.entry(pairs[at], pairs[at + 1]));
        }
        return entries.build();
    }

    /** The array's length if the name is not there. */
    private int indexOf(@Nullable Object name) {
        int at = 0;
        while (at < pairs.length && !pairs[at].equals(name)) {
            at += 2;
        }
        return at;
    }
}
