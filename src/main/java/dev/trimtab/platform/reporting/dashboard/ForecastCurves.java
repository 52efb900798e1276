package dev.trimtab.platform.reporting.dashboard;

import dev.trimtab.core.model.Ref;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** From the predictive scaler, for the dashboard to draw. */
@FunctionalInterface
public interface ForecastCurves {
    List<Curve> of(Ref.Id workload);

    /** One metric's recent actuals and its forecast. CPU is in cores and memory in bytes. */
    @RegisterForReflection
    record Curve(String metric, List<Point> points) {}

    /** A point of the past has only its actual value, and one of the future only the others. */
    @RegisterForReflection
    record Point(
            long second,
            @Nullable Double actual,
            @Nullable Double forecast,
            @Nullable Double lower,
            @Nullable Double upper) {}
}
