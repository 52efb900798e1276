package dev.trimtab.scaler.vertical.spec;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The path of a field that is being read, so that each {@link BadInput} names it. */
public record FieldPath(String path) {
    public FieldPath at(String name) {
        return new FieldPath(path + "." + name);
    }

    public FieldPath at(int index) {
        return new FieldPath(path + "[" + index + "]");
    }

    public BadInput bad(String problem) {
        return new BadInput(path + ": " + problem);
    }

    public void check(boolean holds, String problem) {
        if (!holds) {
            throw bad(problem);
        }
    }

    public <T> T required(@Nullable T value) {
        if (value == null || "".equals(value)) {
            throw bad("is required");
        }
        return value;
    }

    public void atLeast(@Nullable Number value, long least) {
        check(value == null || value.longValue() >= least, "must be at least " + least + ", not " + value);
    }

    <T, R> List<R> each(@Nullable List<T> items, BiFunction<FieldPath, T, R> read) {
        return items == null
                ? List.of()
                : IntStream.range(0, items.size())
                        .mapToObj(index -> read.apply(at(index), at(index).required(items.get(index))))
                        .toList();
    }

    Quantity quantity(@Nullable IntOrString value) {
        String text = String.valueOf(required(value).getValue());
        Quantity quantity;
        try {
            quantity = Quantity.parse(text);
        } catch (IllegalArgumentException e) {
            throw bad(String.valueOf(e.getMessage()));
        }
        check(quantity.signum() >= 0, "must not be negative");
        return quantity;
    }

    Resources resources(@Nullable Map<String, IntOrString> amounts) {
        return amounts == null
                ? Resources.NONE
                : new Resources(amounts.entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> entry.getKey().intern(),
                                entry -> at(entry.getKey()).quantity(entry.getValue()))));
    }

    @Nullable
    public Instant time(@Nullable String text) {
        try {
            return text == null ? null : Instant.parse(text);
        } catch (DateTimeException _) {
            throw bad("'" + text + "' is not a time");
        }
    }
}
