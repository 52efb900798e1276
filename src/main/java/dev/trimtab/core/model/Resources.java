package dev.trimtab.core.model;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A resource list: requests, limits, capacity or allocatable. Most have only CPU and memory, so those need no map. */
public final class Resources {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String EPHEMERAL_STORAGE = "ephemeral-storage";
    public static final String PODS = "pods";
    public static final Resources NONE = new Resources(Map.of());

    private static final List<String> CPU_AND_MEMORY = List.of(CPU, MEMORY);

    private final @Nullable Quantity cpu;
    private final @Nullable Quantity memory;
    private final Map<String, Quantity> others;

    public Resources(Map<String, Quantity> amounts) {
        this(amounts.get(CPU), amounts.get(MEMORY), othersOf(amounts));
    }

    private Resources(@Nullable Quantity cpu, @Nullable Quantity memory, Map<String, Quantity> others) {
        this.cpu = cpu;
        this.memory = memory;
        this.others = others;
    }

    public static Resources of(Quantity cpu, Quantity memory) {
        return new Resources(cpu, memory, Map.of());
    }

    /** A copy, in the order of the names. */
    public SortedMap<String, Quantity> amounts() {
        SortedMap<String, Quantity> all = new TreeMap<>(others);
        all.compute(CPU, (_, _) -> cpu);
        all.compute(MEMORY, (_, _) -> memory);
        return all;
    }

    public @Nullable Quantity get(String name) {
        return switch (name) {
            case CPU -> cpu;
            case MEMORY -> memory;
            default -> others.get(name);
        };
    }

    public Quantity orZero(String name) {
        return Objects.requireNonNullElse(get(name), Quantity.ZERO);
    }

    public boolean has(String name) {
        return get(name) != null;
    }

    public boolean isEmpty() {
        return cpu == null && memory == null && others.isEmpty();
    }

    /** What it has besides CPU and memory. */
    Map<String, Quantity> others() {
        return others;
    }

    /** Sorted. */
    public List<String> names() {
        return cpu != null && memory != null && others.isEmpty()
                ? CPU_AND_MEMORY
                : List.copyOf(amounts().keySet());
    }

    public long cpuMillis() {
        return cpu == null ? 0 : cpu.milli();
    }

    public long memoryBytes() {
        return memory == null ? 0 : memory.units();
    }

    public Resources with(String name, Quantity amount) {
        Quantity present = get(name);
        if (present != null && present.equals(amount) && present.notation() == amount.notation()) {
            return this;
        }
        return switch (name) {
            case CPU -> new Resources(amount, memory, others);
            case MEMORY -> new Resources(cpu, amount, others);
            default -> overriddenBy(new Resources(null, null, Map.of(name, amount)));
        };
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

    private Resources merge(Resources other, BinaryOperator<Quantity> both) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return new Resources(
                merge(cpu, other.cpu, both), merge(memory, other.memory, both), merge(others, other.others, both));
    }

    private static @Nullable Quantity merge(
            @Nullable Quantity ours, @Nullable Quantity theirs, BinaryOperator<Quantity> both) {
        return ours == null ? theirs : theirs == null ? ours : both.apply(ours, theirs);
    }

    private static Map<String, Quantity> merge(
            Map<String, Quantity> ours, Map<String, Quantity> theirs, BinaryOperator<Quantity> both) {
        if (ours.isEmpty() || theirs.isEmpty()) {
            return ours.isEmpty() ? theirs : ours;
        }
        Map<String, Quantity> merged = new HashMap<>(ours);
        theirs.forEach((name, amount) -> merged.merge(name, amount, both));
        return Map.copyOf(merged);
    }

    private static Map<String, Quantity> othersOf(Map<String, Quantity> amounts) {
        int usual = (amounts.containsKey(CPU) ? 1 : 0) + (amounts.containsKey(MEMORY) ? 1 : 0);
        return amounts.size() == usual
                ? Map.of()
                : Map.copyOf(Maps.filterKeys(amounts, name -> !name.equals(CPU) && !name.equals(MEMORY)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resources that
                && Objects.equals(cpu, that.cpu)
                && Objects.equals(memory, that.memory)
                && others.equals(that.others);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * Objects.hashCode(cpu) + Objects.hashCode(memory)) + others.hashCode();
    }

    /** One resource's amount, for a message. */
    public static String readable(String name, Quantity amount) {
        return name.equals(MEMORY) || name.equals(EPHEMERAL_STORAGE) ? amount.readableBytes() : amount.toString();
    }

    /** For messages: {@code cpu 587m, memory 250Mi}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ").setEmptyValue("nothing");
        names().forEach(name -> text.add(name + " " + readable(name, orZero(name))));
        return text.toString();
    }
}
