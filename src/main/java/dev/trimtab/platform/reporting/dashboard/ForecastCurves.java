package dev.trimtab.platform.reporting.dashboard;

import dev.trimtab.core.model.Ref;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** From the predictive scaler, for the dashboard to draw. */
@FunctionalInterface
public interface ForecastCurves {

    List<Curve> of(Ref.Id workload);

    /**
     * One metric's recent values and its forecast. CPU is in cores and memory in bytes.
     *
     * @param error the past forecasts' absolute errors over the actual values, both summed; null until a step has both
     */
    @RegisterForReflection
    record Curve(
            String metric, List<Point> points, @Nullable Double error) {

        /** Only steps before the present one are over. */
        public static Curve of(String metric, List<Point> points, Instant present) {
            double missed = 0;
            double total = 0;
            for (Point point : points) {
                Double actual = point.actual();
                Double forecast = point.forecast();
                if (actual != null && forecast != null && point.second() < present.getEpochSecond()) {
                    missed += Math.abs(actual - forecast);
                    total += Math.abs(actual);
                }
            }
            return new Curve(metric, points, total > 0 ? missed / total : null);
        }
    }

    /**
     * One step of five minutes.
     *
     * @param forecast for the past, what was forecast ten minutes before
     * @param replayed where none was, what today's model would have said
     */
    @RegisterForReflection
    record Point(
            long second,
            @Nullable Double actual,
            @Nullable Double forecast,
            @Nullable Double replayed,
            @Nullable Double lower,
            @Nullable Double upper) {}
}
