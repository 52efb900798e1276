package dev.trimtab.scaler.nodes.provider;

import dev.trimtab.core.model.BadInput;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One {@code --nodes=min:max:id}. */
public record PoolBounds(int min, int max, String id) {

    private static final Pattern SYNTAX = Pattern.compile("(\\d{1,6}):(\\d{1,6}):(\\S(?:.*\\S)?)");

    /** Throws {@link BadInput} that names the flag. */
    public static List<PoolBounds> parse(List<String> values) {
        List<PoolBounds> pools = values.stream().map(PoolBounds::parse).toList();
        Set<String> seen = new HashSet<>();
        for (PoolBounds pool : pools) {
            if (!seen.add(pool.id)) {
                throw new BadInput("--nodes: " + pool.id + " is given twice");
            }
        }
        return pools;
    }

    private static PoolBounds parse(String value) {
        Matcher parts = SYNTAX.matcher(value);
        if (!parts.matches()) {
            throw new BadInput("--nodes: '" + value + "' is not min:max:id, such as 3:5:workers");
        }
        PoolBounds pool =
                new PoolBounds(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), parts.group(3));
        if (pool.max < pool.min) {
            throw new BadInput("--nodes: '" + value + "' has a maximum below its minimum");
        }
        return pool;
    }
}
