package dev.trimtab.cli.flags;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One scaler's flags: a picocli mixin of {@code run}. */
public interface ScalerFlags extends UpstreamFlags.Aware {
    Scaler scaler();

    /**
     * Checks the flags and returns how to start the scaler, or nothing if they leave it off. Throws {@code BadInput}.
     *
     * @param gates the entries of {@code --feature-gates}
     */
    Optional<Function<ScalerContext, ScalerController>> controller(Map<String, Boolean> gates);

    /** The checks of {@link #controller} that need no cloud credentials, for flags that are meant for another machine. */
    default void check(Map<String, Boolean> gates) {
        var _ = controller(gates);
    }

    @Override
    default UpstreamFlags upstream() {
        return UpstreamFlags.NONE;
    }
}
