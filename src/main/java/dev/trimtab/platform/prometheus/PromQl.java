package dev.trimtab.platform.prometheus;

import dev.trimtab.core.model.BadInput;
import java.util.regex.Pattern;

/** Builds the parts of a query, so that what a user wrote stays a name or a value. */
public final class PromQl {
    private static final Pattern METRIC = Pattern.compile("[a-zA-Z_:][a-zA-Z0-9_:]*");
    private static final Pattern LABEL = Pattern.compile("[a-zA-Z_][a-zA-Z0-9_]*");
    private static final Pattern SPECIAL = Pattern.compile("[\\\\.+*?()|\\[\\]{}^$]");

    private PromQl() {}

    /** The name itself, or {@link BadInput}. */
    public static String metric(String name) {
        return checked(METRIC, name, "metric");
    }

    /** The name itself, or {@link BadInput}. */
    public static String label(String name) {
        return checked(LABEL, name, "label");
    }

    /** A string literal, quotes included. */
    public static String quote(String value) {
        return '"'
                + value.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    /** A regular expression that matches this text alone. It still needs {@link #quote}. */
    public static String literal(String text) {
        return SPECIAL.matcher(text).replaceAll("\\\\$0");
    }

    /** A matcher such as {@code namespace="shop"}. */
    public static String equal(String label, String value) {
        return label(label) + "=" + quote(value);
    }

    private static String checked(Pattern syntax, String name, String what) {
        if (!syntax.matcher(name).matches()) {
            throw new BadInput("'" + name + "' is not a Prometheus " + what + " name");
        }
        return name;
    }
}
