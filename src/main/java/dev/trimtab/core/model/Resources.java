package dev.trimtab.core.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A resource list: requests, limits, capacity or allocatable. */
public record Resources(Map<String, Quantity> amounts) {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String EPHEMERAL_STORAGE = "ephemeral-storage";
    public static final String PODS = "pods";
    public static final Resources NONE = new Resources(Map.of());

    public Resources {
        amounts = Map.copyOf(amounts);
    }

    public static Resources of(Quantity cpu, Quantity memory) {
        return new Resources(Map.of(CPU, cpu, MEMORY, memory));
    }

    public @Nullable Quantity get(String name) {
        return amounts.get(name);
    }

    public Quantity orZero(String name) {
        return amounts.getOrDefault(name, Quantity.ZERO);
    }

    public boolean has(String name) {
        return amounts.containsKey(name);
    }

    public boolean isEmpty() {
        return amounts.isEmpty();
    }

    public List<String> names() {
        return amounts.keySet().stream().sorted().toList();
    }

    public long cpuMillis() {
        return orZero(CPU).milli();
    }

    public long memoryBytes() {
        return orZero(MEMORY).units();
    }

    public Resources with(String name, Quantity amount) {
        Quantity present = amounts.get(name);
        boolean unchanged = present != null && present.equals(amount) && present.notation() == amount.notation();
        return unchanged ? this : overriddenBy(new Resources(Map.of(name, amount)));
    }

    public Resources overriddenBy(Resources other) {
        return merge(other, (_, theirs) -> theirs);
    }

    public Resources plus(Resources other) {
        return merge(other, Quantity::plus);
    }

    public Resources max(Resources other) {
        return merge(other, Quantity::max);
    }

    private Resources merge(Resources other, BiFunction<Quantity, Quantity, Quantity> both) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Map<String, Quantity> merged = new HashMap<>(amounts);
        other.amounts.forEach((name, amount) -> merged.merge(name, amount, both));
        return new Resources(merged);
    }

    /** One resource's amount, for a message. */
    public static String readable(String name, Quantity amount) {
        return name.equals(MEMORY) || name.equals(EPHEMERAL_STORAGE) ? amount.readableBytes() : amount.toString();
    }

    /** For messages: {@code cpu 587m, memory 250Mi}. */
    @Override
    public String toString() {
        return isEmpty()
                ? "nothing"
                : names().stream()
                        .map(name -> name + " " + readable(name, orZero(name)))
                        .collect(Collectors.joining(", "));
    }
}
