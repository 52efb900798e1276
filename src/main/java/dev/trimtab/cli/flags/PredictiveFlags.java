package dev.trimtab.cli.flags;

import dev.trimtab.decision.Scaler;
import dev.trimtab.runtime.Services;
import dev.trimtab.runtime.Wiring;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;

@RegisterForReflection
@Command
public final class PredictiveFlags implements ScalerFlags {
    final PrometheusFlags prometheus;

    public PredictiveFlags(PrometheusFlags prometheus) {
        this.prometheus = prometheus;
    }

    @Override
    public Scaler scaler() {
        return Scaler.PREDICTIVE;
    }

    @Override
    public Optional<Function<Services, Wiring>> wiring(Map<String, Boolean> gates) {
        return Optional.empty();
    }
}
