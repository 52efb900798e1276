package dev.trimtab.scaler.vertical.spec;

import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.math.RoundingMode;

/** The steps in which resources are sized: millicores for CPU, and bytes for memory. */
public final class Units {
    private Units() {}

    public static long of(String resource, Quantity amount) {
        return resource.equals(Resources.CPU) ? amount.milli() : amount.units();
    }

    /** That many steps, in the notation of {@code like}. */
    public static Quantity quantity(String resource, long steps, Quantity like) {
        return resource.equals(Resources.CPU)
                ? Quantity.ofMilli(steps, like.notation())
                : Quantity.of(steps, like.notation());
    }

    /** {@code amount · numerator / denominator}, exactly, then rounded to a step. It keeps the amount's notation. */
    public static Quantity scale(
            String resource, Quantity amount, Quantity numerator, Quantity denominator, RoundingMode rounding) {
        int digits = resource.equals(Resources.CPU) ? 3 : 0;
        return Quantity.of(
                amount.value().multiply(numerator.value()).divide(denominator.value(), digits, rounding),
                amount.notation());
    }
}
