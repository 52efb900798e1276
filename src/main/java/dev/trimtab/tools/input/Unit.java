package dev.trimtab.tools.input;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What follows a number: a multiple, as in {@code 1.2 K} or {@code 512Mi}, and the unit that is left. */
record Unit(BigDecimal factor, String base) {
    static final Unit NONE = new Unit(BigDecimal.ONE, "");
    static final String BYTES = "B";
    static final String CORES = "cores";

    private static final Pattern MULTIPLE =
            Pattern.compile("(Mil|Bil|Tri|[KMGTP]i|[kKMGTP])(?: (.+)|(B|b|bits?|bps|[Bb]/s))?");
    private static final Map<String, Unit> NAMED = Map.ofEntries(
            named("m", "1e-3", ""),
            named("u", "1e-6", ""),
            named("n", "1e-9", ""),
            named("core", "1", CORES),
            named("vCPU", "1", CORES),
            named("millicores", "1e-3", CORES),
            named("bytes", "1", BYTES),
            named("ns", "1e-6", "ms"),
            named("µs", "1e-3", "ms"),
            named("μs", "1e-3", "ms"),
            named("s", "1e3", "ms"),
            named("min", "6e4", "ms"),
            named("mins", "6e4", "ms"),
            named("hour", "36e5", "ms"),
            named("hours", "36e5", "ms"));

    private static Map.Entry<String, Unit> named(String name, String factor, String base) {
        return Map.entry(name, new Unit(new BigDecimal(factor), base));
    }

    static Unit of(String text) {
        Matcher multiple = MULTIPLE.matcher(text);
        if (!multiple.matches()) {
            return NAMED.getOrDefault(text, new Unit(BigDecimal.ONE, text));
        }
        String prefix = multiple.group(1);
        int power = prefix.equals("Bil") ? 3 : 1 + "KMGTP".indexOf(Character.toUpperCase(prefix.charAt(0)));
        String rest = Objects.toString(multiple.group(2), Objects.toString(multiple.group(3), ""));
        Unit unit = NAMED.getOrDefault(rest, new Unit(BigDecimal.ONE, rest));
        return new Unit(
                BigDecimal.valueOf(prefix.length() == 2 ? 1024 : 1000)
                        .pow(power)
                        .multiply(unit.factor),
                unit.base);
    }
}
