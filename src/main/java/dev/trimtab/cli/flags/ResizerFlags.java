package dev.trimtab.cli.flags;

import dev.trimtab.decision.Scaler;
import dev.trimtab.runtime.ResizerWiring;
import dev.trimtab.runtime.Services;
import dev.trimtab.runtime.Wiring;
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
    public Optional<Function<Services, Wiring>> wiring(Map<String, Boolean> gates) {
        return Optional.of(ResizerWiring::new);
    }
}
