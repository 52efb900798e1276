package dev.trimtab.scaler.predictive.spec;

import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.predictive.publishing.ForecastPlan;
import dev.trimtab.scaler.predictive.source.Subject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The forecasts that one IHPA, or one Estimator that stands alone, asks for. The twins are in the plan's order. */
public record ForecastRequest(ForecastPlan plan, Provider provider, List<Twin> twins) {
    static ForecastRequest of(Ref source, ForecastPlan.@Nullable Scaling scaling, Provider provider, List<Twin> twins) {
        return new ForecastRequest(
                new ForecastPlan(
                        source, scaling, twins.stream().map(Twin::estimation).toList()),
                provider,
                twins);
    }

    public Ref source() {
        return plan.source();
    }

    public Subject subject(Twin twin) {
        ForecastPlan.Scaling scaling = plan.scaling();
        return new Subject(source(), twin.key(), twin.metric(), scaling == null ? null : scaling.target());
    }

    /** An IHPA's twins carry the cluster's UID, since one Datadog organisation serves many clusters. */
    public Map<String, String> tags(Twin twin, String clusterUid) {
        Map<String, String> tags = new TreeMap<>(twin.tags());
        if (plan.scaling() != null) {
            tags.put("kube_system_uid", clusterUid);
        }
        return tags;
    }
}
