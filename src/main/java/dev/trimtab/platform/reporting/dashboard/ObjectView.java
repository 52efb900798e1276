package dev.trimtab.platform.reporting.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.StatusJson;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the dashboard shows of one object.
 *
 * @param exists false also for a kind that is not watched, until a scaler has decided something about it
 * @param workload null for any other kind, as is its history
 */
@RegisterForReflection
record ObjectView(
        DecisionJson.Subject subject,
        boolean exists,
        @Nullable WorkloadRow workload,
        List<StatusJson.ProblemJson> problems,
        List<DecisionJson> decisions,
        List<SizeRow> sizes,
        int podCount,
        List<PodRow> pods,
        @Nullable JsonNode history,
        List<ForecastCurves.Curve> forecasts) {}
