package dev.trimtab.lab.sandbox.kubelet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Quantity;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * How a simulated pod behaves, by the annotations {@code sandbox.trimtab.dev/NAME} on it and on its workload.
 *
 * @param settings by name, without the prefix
 */
public record Behaviour(Map<String, String> settings) {
    public static final String PREFIX = "sandbox.trimtab.dev/";

    /** How a kubelet answers a resize. */
    enum Resize {
        DONE,
        DEFERRED,
        INFEASIBLE,
        ERROR,
        INPROGRESS
    }

    static Behaviour of(JsonNode object) {
        Map<String, String> settings = new HashMap<>();
        object.at("/metadata/annotations").forEachEntry((name, value) -> {
            if (name.startsWith(PREFIX)) {
                settings.put(name.substring(PREFIX.length()), value.asText());
            }
        });
        return new Behaviour(Map.copyOf(settings));
    }

    Behaviour overriddenBy(Behaviour other) {
        Map<String, String> both = new HashMap<>(settings);
        both.putAll(other.settings);
        return new Behaviour(both);
    }

    /** Like each reader here, throws {@link BadInput} that names the annotation. */
    public Optional<Quantity> quantity(String name) {
        return read(name, text -> {
            Quantity amount = Quantity.parse(text);
            if (amount.signum() < 0) {
                throw new BadInput("'" + text + "' is negative");
            }
            return amount;
        });
    }

    public Optional<Duration> duration(String name) {
        return read(name, Durations::parse);
    }

    /** True unless it is set to false. */
    public boolean enabled(String name) {
        return read(name, text -> switch (text) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw new BadInput("'" + text + "' is neither true nor false");
                })
                .orElse(true);
    }

    Resize resize() {
        return read(
                        "resize",
                        text -> Arrays.stream(Resize.values())
                                .filter(answer -> answer.name().equalsIgnoreCase(text))
                                .findFirst()
                                .orElseThrow(() -> new BadInput(
                                        "'" + text + "' is not Done, Deferred, Infeasible, Error or InProgress")))
                .orElse(Resize.DONE);
    }

    private <T> Optional<T> read(String name, Function<String, T> parse) {
        try {
            return Optional.ofNullable(settings.get(name)).map(parse);
        } catch (IllegalArgumentException e) {
            throw new BadInput("annotation " + PREFIX + name + ": " + e.getMessage(), e);
        }
    }
}
