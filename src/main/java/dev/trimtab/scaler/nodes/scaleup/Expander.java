package dev.trimtab.scaler.nodes.scaleup;

import dev.trimtab.core.model.BadInput;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** A way to choose among groups that could all serve some pods. */
public enum Expander {
    LEAST_WASTE,
    PRICE,
    PRIORITY,
    MOST_PODS,
    LEAST_NODES,
    RANDOM;

    /** Reads the value of {@code --expander}, a comma list. */
    public static List<Expander> parse(String list) {
        List<Expander> expanders = Arrays.stream(list.split(",", -1))
                .map(name -> named(name.strip()))
                .toList();
        if (Set.copyOf(expanders).size() < expanders.size()) {
            throw new BadInput("--expander: '" + list + "' names an expander twice");
        }
        return expanders;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static Expander named(String name) {
        for (Expander expander : values()) {
            if (expander.label().equals(name)) {
                return expander;
            }
        }
        String problem = name.equals("grpc") ? "is not supported" : "is not an expander";
        throw new BadInput("--expander: '" + name + "' " + problem + "; use "
                + Arrays.stream(values()).map(Expander::label).collect(Collectors.joining(", ")));
    }
}
