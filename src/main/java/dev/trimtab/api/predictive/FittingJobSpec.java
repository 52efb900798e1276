package dev.trimtab.api.predictive;

import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricIdentifier;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public final class FittingJobSpec extends Fitting {
    public @Nullable MetricIdentifier metric;
    public @Nullable MetricProvider provider;
    public @Nullable LocalObjectReference dataConfigMap;
}
