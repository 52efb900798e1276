package dev.trimtab.resizer;

import dev.trimtab.model.Quantity;
import dev.trimtab.model.Resources;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the rules of 1.8. */
final class ThresholdCheck {
    private ThresholdCheck() {}

    static Optional<Correction> check(Rules.Threshold rules, Formula formula, long nodes, Size size) {
        Integer firstStep = rules.firstStep();
        Resources wanted = formula.at(firstStep == null ? nodes : step(firstStep, nodes));
        List<Finding> findings = Formula.RESOURCES.stream()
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
    private static Optional<Finding> finding(String entry, @Nullable Quantity actual, Quantity wanted, int percent) {
        Quantity exact = Size.stored(wanted);
        return Finding.outside(
                entry,
                actual,
                amount -> amount.times(100).compareTo(exact.times(100L - percent)) < 0,
                amount -> amount.signum() > 0 && amount.times(100).compareTo(exact.times(101L + percent)) >= 0);
    }
}
