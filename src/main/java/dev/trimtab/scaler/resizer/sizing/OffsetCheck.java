package dev.trimtab.scaler.resizer.sizing;

import dev.trimtab.core.model.Resources;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies the rules of 2.x. */
public final class OffsetCheck {
    /** 2.x owns these outright: with no base they are removed. Any other unmanaged entry stays. */
    private static final List<String> OWNED = List.of(Resources.CPU, Resources.MEMORY);

    private OffsetCheck() {}

    public static Optional<Correction> check(ResizeRules.Offsets rules, Formula formula, long nodes, Size size) {
        Resources low = formula.at(nodes - offset(nodes, rules.acceptance()));
        Resources high = formula.at(nodes + offset(nodes, rules.acceptance()));
        List<Deviation> findings = Stream.concat(
                        findings("limit", size.limits(), low, high), findings("request", size.requests(), low, high))
                .toList();
        if (findings.isEmpty()) {
            return Optional.empty();
        }
        long offset = offset(nodes, rules.recommendation());
        boolean fromAbove = findings.getFirst().fault() == Deviation.Fault.TOO_LARGE;
        return Optional.of(Correction.of(
                size.without(OWNED).with(formula.at(fromAbove ? nodes + offset : nodes - offset)), findings));
    }

    private static Stream<Deviation> findings(String list, Resources actual, Resources low, Resources high) {
        return Formula.RESOURCES.stream().flatMap(name -> {
            String entry = name + " " + list;
            if (!low.has(name)) {
                return actual.has(name) && OWNED.contains(name)
                        ? Stream.of(new Deviation(
                                Deviation.Fault.PRESENCE, "it has a " + entry + ", for which there is no base"))
                        : Stream.empty();
            }
            return Deviation.outside(
                    entry,
                    actual.get(name),
                    amount -> amount.compareTo(Size.stored(low.orZero(name))) < 0,
                    amount -> amount.compareTo(Size.stored(high.orZero(name))) > 0)
                    .stream();
        });
    }

    private static long offset(long nodes, int percent) {
        return Math.ceilDiv(nodes * percent, 100);
    }
}
