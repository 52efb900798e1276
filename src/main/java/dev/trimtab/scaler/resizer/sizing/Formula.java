package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.util.List;
import java.util.stream.Collectors;

/** {@code base + perNode × n}, exactly. A resource with no base is not managed. */
public record Formula(Resources base, Resources perNode) {
    /** The resources that can be managed, in the order in which they are checked. */
    public static final List<String> RESOURCES = List.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE);

    /** Reads one term, or throws {@link BadInput} that names the flag or field. */
    public static Quantity amount(String name, String text) {
        try {
            Quantity amount = Quantity.parse(text);
            if (amount.signum() >= 0) {
                return amount;
            }
        } catch (IllegalArgumentException e) {
            throw new BadInput(name + ": " + e.getMessage(), e);
        }
        throw new BadInput(name + ": must not be negative");
    }

    public Resources at(long nodes) {
        return new Resources(base.names().stream()
                .collect(Collectors.toMap(
                        name -> name,
                        name -> base.orZero(name).plus(perNode.orZero(name).times(nodes)))));
    }
}
