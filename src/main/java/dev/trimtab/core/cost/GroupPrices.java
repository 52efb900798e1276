package dev.trimtab.core.cost;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a provider knows of one group's prices, each for an hour.
 *
 * @param stated the group's annotation or tag
 * @param byType the provider's own, by instance type or under {@link #ANY_TYPE}
 * @param problem why a price is missing that there should be, as a clause; empty if none is
 */
public record GroupPrices(@Nullable Double stated, Map<String, Double> byType, String problem) {
    public static final String ANY_TYPE = "";
    public static final GroupPrices NONE = new GroupPrices(null, Map.of(), "");

    public GroupPrices {
        byType = Map.copyOf(Maps.filterValues(byType, Price::plausible));
    }

    /** A price that cannot be read is left out, and does not keep its group from scaling. */
    public GroupPrices stating(@Nullable String text) {
        if (text == null) {
            return this;
        }
        Double price = Doubles.tryParse(text.strip());
        return price != null && Price.plausible(price)
                ? new GroupPrices(price, byType, problem)
                : new GroupPrices(
                        null,
                        byType,
                        Price.ANNOTATION + " is '" + Ascii.truncate(text, 40, "...")
                                + "', which is not a number above 0, such as 0.096");
    }
}
