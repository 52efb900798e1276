package dev.trimtab.core.model;

import com.google.common.base.CharMatcher;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A label selector, or one term of a node selector. All requirements must hold. */
public record Selector(List<Requirement> requirements) {
    public static final Selector EVERYTHING = new Selector(List.of());

    /** What an absent selector means. No label has an empty key. */
    public static final Selector NOTHING = new Selector(List.of(new Requirement("", Operator.EXISTS, List.of())));

    private static final String KEY = "([A-Za-z0-9][\\w./-]*)";
    private static final Pattern PRESENCE = Pattern.compile("(!?)\\s*" + KEY);
    private static final Pattern EQUALITY = Pattern.compile(KEY + "\\s*(==|=|!=)\\s*([\\w.-]*)");
    private static final Pattern MEMBERSHIP = Pattern.compile(KEY + "\\s+(in|notin)\\s*\\(([\\w.,\\s-]*)\\)");
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^()]*\\))");

    public enum Operator {
        IN,
        NOT_IN,
        EXISTS,
        DOES_NOT_EXIST,
        GT,
        LT
    }

    public record Requirement(String key, Operator operator, List<String> values) {
        public Requirement {
            values = List.copyOf(values);
        }

        public boolean matches(Map<String, String> labels) {
            String value = labels.get(key);
            return switch (operator) {
                case IN -> value != null && values.contains(value);
                case NOT_IN -> value == null || !values.contains(value);
                case EXISTS -> value != null;
                case DOES_NOT_EXIST -> value == null;
                case GT -> value != null && compareWithBound(value) > 0;
                case LT -> value != null && compareWithBound(value) < 0;
            };
        }

        private int compareWithBound(String value) {
            try {
                return values.size() == 1 ? Long.compare(Long.parseLong(value), Long.parseLong(values.getFirst())) : 0;
            } catch (NumberFormatException _) {
                return 0;
            }
        }

        @Override
        public String toString() {
            String listed = String.join(",", values);
            return switch (operator) {
                case IN -> values.size() == 1 ? key + "=" + listed : key + " in (" + listed + ")";
                case NOT_IN -> key + " notin (" + listed + ")";
                case EXISTS -> key;
                case DOES_NOT_EXIST -> "!" + key;
                case GT -> key + ">" + listed;
                case LT -> key + "<" + listed;
            };
        }
    }

    public Selector {
        requirements = requirements.stream()
                .sorted(Comparator.comparing(Requirement::key))
                .toList();
    }

    public static Selector matching(Map<String, String> labels) {
        return new Selector(labels.entrySet().stream()
                .map(label -> new Requirement(label.getKey(), Operator.IN, List.of(label.getValue())))
                .toList());
    }

    /** Reads the form of {@code kubectl -l}, or throws {@link IllegalArgumentException}. Blank selects everything. */
    public static Selector parse(String text) {
        return text.isBlank()
                ? EVERYTHING
                : new Selector(Arrays.stream(COMMA_OUTSIDE_BRACKETS.split(text, -1))
                        .map(part -> requirement(part.strip()))
                        .toList());
    }

    private static Requirement requirement(String text) {
        Matcher parts = PRESENCE.matcher(text);
        if (parts.matches()) {
            return new Requirement(
                    parts.group(2), parts.group(1).isEmpty() ? Operator.EXISTS : Operator.DOES_NOT_EXIST, List.of());
        }
        if (!parts.usePattern(EQUALITY).matches()
                && !parts.usePattern(MEMBERSHIP).matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a label requirement such as app=web");
        }
        boolean negated = parts.group(2).equals("!=") || parts.group(2).equals("notin");
        List<String> values =
                Arrays.stream(parts.group(3).split(",", -1)).map(String::strip).toList();
        if (values.stream().anyMatch(CharMatcher.whitespace()::matchesAnyOf)) {
            throw new IllegalArgumentException("'" + text + "' lacks a comma between two values");
        }
        return new Requirement(parts.group(1), negated ? Operator.NOT_IN : Operator.IN, values);
    }

    public boolean matches(Map<String, String> labels) {
        for (Requirement requirement : requirements) {
            if (!requirement.matches(labels)) {
                return false;
            }
        }
        return true;
    }

    public Selector and(Selector other) {
        return new Selector(Stream.concat(requirements.stream(), other.requirements.stream())
                .toList());
    }

    @Override
    public String toString() {
        return requirements.stream().map(Requirement::toString).collect(Collectors.joining(","));
    }
}
