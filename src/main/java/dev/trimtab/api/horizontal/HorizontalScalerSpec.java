package dev.trimtab.api.horizontal;

import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@ValidationRule(
        value = "!has(self.minReplicas) || self.minReplicas <= self.maxReplicas",
        message = "maxReplicas must be at least minReplicas")
public record HorizontalScalerSpec(
        @Required @Nullable ObjectReference scaleTargetRef,

        @Default("1") @Min(0) @Max(Integer.MAX_VALUE) @Nullable
        Integer minReplicas,

        @Required @Min(1) @Max(Integer.MAX_VALUE) @Nullable Integer maxReplicas,
        @Size(max = 64) @Nullable List<MetricSpec> metrics,
        @Nullable BehaviorSpec behavior) {}
