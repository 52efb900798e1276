package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Selector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A metric that can be forecast. Its values are totals for the workload, in cores, bytes or the metric's own unit.
 *
 * @param name as the user wrote it
 * @param selector of an External metric
 */
public record ForecastMetric(Type type, String name, Selector selector, Goal goal) {
    public static final String TWIN_PREFIX = "ake.ihpa.forecasted_";

    public enum Type {
        CPU,
        MEMORY,
        EXTERNAL
    }

    /** How much of the metric one pod should carry. */
    public sealed interface Goal {
        record Utilization(int percent) implements Goal {}

        record PerPod(Quantity amount) implements Goal {}

        /** An Estimator that no IHPA owns scales nothing by itself. */
        record None() implements Goal {}
    }

    /** The name in Datadog, which twins keep for every provider. */
    public String baseName() {
        return switch (type) {
            case CPU -> "kubernetes.cpu.usage.total";
            case MEMORY -> "kubernetes.memory.usage";
            case EXTERNAL -> name;
        };
    }

    public String twinName() {
        return TWIN_PREFIX + baseName().replace('.', '_').replace('-', '_');
    }

    /** Datadog, and so a twin, counts CPU in nanocores. */
    public long twinUnits() {
        return type == Type.CPU ? 1_000_000_000 : 1;
    }

    /** A value in a twin's units, to the thousandth that an HPA reads. */
    public Quantity inTwinUnits(double value) {
        BigDecimal scaled = BigDecimal.valueOf(value).multiply(BigDecimal.valueOf(twinUnits()));
        // An HPA holds thousandths in 64 bits, and would read anything larger as negative.
        BigDecimal largest = BigDecimal.valueOf(Long.MAX_VALUE / 1000);
        return Quantity.of(
                scaled.min(largest).setScale(type == Type.EXTERNAL ? 3 : 0, RoundingMode.HALF_UP),
                Quantity.Notation.DECIMAL);
    }

    /** The twin's target for pods of this spec; empty if it is a share of a request that they do not make. */
    public Optional<Quantity> twinTarget(@Nullable PodSpec pod) {
        Optional<BigDecimal> perPod = switch (goal) {
            case Goal.PerPod(Quantity amount) -> Optional.of(amount.value());
            case Goal.Utilization(int percent) ->
                Optional.ofNullable(pod).map(spec -> request(spec).multiply(BigDecimal.valueOf(percent, 2)));
            case Goal.None _ -> Optional.empty();
        };
        return perPod.map(amount -> amount.multiply(BigDecimal.valueOf(twinUnits()))
                        .setScale(type == Type.EXTERNAL ? 3 : 0, RoundingMode.DOWN))
                .filter(amount -> amount.signum() > 0)
                .map(amount -> Quantity.of(amount, Quantity.Notation.DECIMAL));
    }

    /** A value for a sentence, with three digits and its unit. */
    public String describe(double value) {
        return switch (type) {
            case CPU -> digits(value, 3) + " cores";
            case MEMORY -> digits(value / (1 << 20), 3) + " MiB";
            case EXTERNAL -> digits(value, 3);
        };
    }

    static String digits(double value, int significant) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(significant))
                .stripTrailingZeros()
                .toPlainString();
    }

    private BigDecimal request(PodSpec pod) {
        return pod.podRequests().has(name)
                ? pod.podRequests().orZero(name).value()
                : pod.running().stream()
                        .map(container -> container.requests().orZero(name).value())
                        .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
