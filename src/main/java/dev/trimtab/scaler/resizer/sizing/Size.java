package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A container's requests and limits. */
public record Size(Resources requests, Resources limits) {
    public static Size of(Container container) {
        return new Size(container.requests(), container.limits());
    }

    /** The API server rounds up to a thousandth. Compared unrounded, a narrow range would never be met. */
    static Quantity stored(Quantity amount) {
        return Quantity.of(amount.value().setScale(3, RoundingMode.UP), amount.notation());
    }

    /** As the API server would keep it. */
    public Size stored() {
        return map((_, amount) -> stored(amount));
    }

    /** Sets requests and limits alike. Other entries stay. */
    Size with(Resources amounts) {
        return new Size(requests.overriddenBy(amounts), limits.overriddenBy(amounts));
    }

    Size without(List<String> names) {
        return map((name, amount) -> names.contains(name) ? null : amount);
    }

    /** Raises entries to the other's requests, and lowers, adds and removes none: a new limit takes something away too. */
    public Size raisedTo(Size other) {
        return map((name, amount) -> other.requests.has(name) ? amount.max(other.requests.orZero(name)) : amount);
    }

    private Size map(BiFunction<String, Quantity, @Nullable Quantity> change) {
        return new Size(map(requests, change), map(limits, change));
    }

    private static Resources map(Resources list, BiFunction<String, Quantity, @Nullable Quantity> change) {
        Map<String, Quantity> changed = new HashMap<>();
        list.amounts()
                .forEach((name, amount) ->
                        Optional.ofNullable(change.apply(name, amount)).ifPresent(it -> changed.put(name, it)));
        return new Resources(changed);
    }

    @Override
    public String toString() {
        return requests.equals(limits) ? requests.toString() : "requests " + requests + " and limits " + limits;
    }
}
