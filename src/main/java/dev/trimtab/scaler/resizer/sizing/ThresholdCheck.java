package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the rules of 1.8. */
public final class ThresholdCheck {
    private ThresholdCheck() {}

    public static Optional<Correction> check(ResizeRules.Threshold rules, Formula formula, long nodes, Size size) {
        Integer firstStep = rules.firstStep();
        Resources wanted = formula.at(firstStep == null ? nodes : step(firstStep, nodes));
        List<Deviation> findings = Formula.RESOURCES.stream()
                .filter(wanted::has)
                .flatMap(name -> Stream.concat(
                        finding(name + " limit", size.limits().get(name), wanted.orZero(name), rules.percent())
                                .stream(),
                        finding(name + " request", size.requests().get(name), wanted.orZero(name), rules.percent())
                                .stream()))
                .toList();
        return findings.isEmpty() ? Optional.empty() : Optional.of(Correction.of(size.with(wanted), findings));
    }

    /** Steps grow by half: 16, 24, 36, 54, 81, 121. */
    private static long step(int first, long nodes) {
        long step = first;
        while (step < nodes) {
            step += Math.max(1, step / 2);
        }
        return step;
    }

    /** Upstream cuts the ratio to whole per cent, so a size just under 1% too large passes, and none too small does. */
    private static Optional<Deviation> finding(String entry, @Nullable Quantity actual, Quantity wanted, int percent) {
        Quantity exact = Size.stored(wanted);
        return Deviation.outside(
                entry,
                actual,
                amount -> amount.times(100).compareTo(exact.times(100L - percent)) < 0,
                amount -> amount.signum() > 0 && amount.times(100).compareTo(exact.times(101L + percent)) >= 0);
    }
}
