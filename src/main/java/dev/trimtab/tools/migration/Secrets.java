package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which flags, variables and fields may hold a secret, and keeps those out of messages. */
public final class Secrets {
    static final String HIDDEN = "(hidden)";

    private static final Pattern NAME =
            Pattern.compile("(?i)passw|token|secret|credential|(api|app|access)[-_]?key|[-_]key$");
    private static final Pattern ADDRESS_WITH_CREDENTIALS = Pattern.compile("(?s)://.*[@?#]|^[^/:@]+:[^/]*@");

    /** Matches a header, as {@code NAME=VALUE}, by its name. */
    public static final Pattern SECRET_HEADER =
            Pattern.compile("(?i)^[\\w-]*(auth|cookie|passw|token|secret|credential|key)");

    private Secrets() {}

    static boolean named(String name) {
        return NAME.matcher(name).find();
    }

    /** Whether this value of one of our flags must stay out of a pod's arguments and of messages. */
    public static boolean inFlag(picocli.CommandLine.Model.OptionSpec option, String value) {
        return (named(option.longestName()) && !option.paramLabel().equals("FILE"))
                || inAddress(value)
                || (option.longestName().endsWith("-header")
                        && SECRET_HEADER.matcher(value).find());
    }

    static boolean inAddress(String value) {
        return ADDRESS_WITH_CREDENTIALS.matcher(value).find();
    }

    /** A decoder may quote what it cannot read, and an IHPA holds keys in its provider and its jobs' settings. */
    static String without(JsonNode object, String message) {
        String clean = message;
        for (String field : List.of("metricProvider", "env", "args", "command", "customConfig")) {
            for (String text : object.path("spec").findValues(field).stream()
                    .flatMap(Secrets::texts)
                    .toList()) {
                clean = clean.replace("'" + text + "'", HIDDEN)
                        .replace('"' + text + '"', HIDDEN)
                        .replace("(" + text + ")", HIDDEN);
            }
        }
        return clean;
    }

    private static Stream<String> texts(JsonNode tree) {
        return tree.isValueNode()
                ? Stream.of(tree.asText())
                : tree.valueStream().flatMap(Secrets::texts);
    }
}
