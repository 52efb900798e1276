package dev.trimtab.cli.flags;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.scaler.resizer.ResizerController;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;

/** The resizer has no flags in {@code run}: a ResizePolicy holds its settings. The sidecar's are {@link NannyFlags}. */
@RegisterForReflection
@Command
public final class ResizerFlags implements ScalerFlags {
    @Override
    public Scaler scaler() {
        return Scaler.RESIZER;
    }

    @Override
    public Optional<Function<ScalerContext, ScalerController>> controller(Map<String, Boolean> gates) {
        return Optional.of(ResizerController::new);
    }
}
