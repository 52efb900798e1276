package dev.trimtab.scaler.nodes.provider;

import com.google.common.base.Ascii;
import com.google.common.primitives.Doubles;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The annotations or tags of a group. Each reader throws {@link BadInput} that names the one at fault.
 *
 * @param noun what the provider calls them
 */
public record GroupSettings(String noun, Map<String, String> values) {

    /** Cluster Autoscaler's options for one group, each under this prefix. */
    public GroupOptions options(String prefix) {
        return new GroupOptions(
                read(prefix + "scaledownutilizationthreshold", GroupSettings::share)
                        .orElse(null),
                read(prefix + "scaledowngpuutilizationthreshold", GroupSettings::share)
                        .orElse(null),
                read(prefix + "scaledownunneededtime", Durations::parse).orElse(null),
                read(prefix + "scaledownunreadytime", Durations::parse).orElse(null),
                read(prefix + "maxnodeprovisiontime", Durations::parse).orElse(null),
                read(prefix + "maxnodestartuptime", Durations::parse).orElse(null),
                read(prefix + "ignoredaemonsetsutilization", GroupSettings::truth)
                        .orElse(null),
                false);
    }

    public <T> Optional<T> read(String key, Function<String, T> parse) {
        try {
            return Optional.ofNullable(values.get(key)).map(parse);
        } catch (IllegalArgumentException e) {
            throw new BadInput(noun + " " + key + ": " + e.getMessage(), e);
        }
    }

    /** All that have this prefix, by the rest of their keys. */
    public <T> Map<String, T> under(String prefix, Function<String, T> parse) {
        Map<String, T> found = new TreeMap<>();
        for (String key : values.keySet()) {
            if (key.startsWith(prefix) && !key.equals(prefix)) {
                found.put(key.substring(prefix.length()), read(key, parse).orElseThrow());
            }
        }
        return found;
    }

    public static Quantity amount(String text) {
        Quantity amount = Quantity.parse(text);
        if (amount.signum() < 0) {
            throw new BadInput("'" + text + "' is negative");
        }
        return amount;
    }

    private static double share(String text) {
        Double share = Doubles.tryParse(text);
        if (share != null && share >= 0 && share <= 1) {
            return share;
        }
        throw new BadInput("'" + text + "' is not a number between 0 and 1");
    }

    private static boolean truth(String text) {
        return switch (Ascii.toLowerCase(text)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw new BadInput("'" + text + "' is not true or false");
        };
    }
}
