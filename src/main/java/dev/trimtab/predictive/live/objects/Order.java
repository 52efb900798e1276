package dev.trimtab.predictive.live.objects;

import dev.trimtab.model.Ref;
import dev.trimtab.predictive.Plan;
import dev.trimtab.predictive.source.Subject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The forecasts that one IHPA, or one Estimator that stands alone, asks for. The twins are in the plan's order. */
public record Order(Plan plan, Provider provider, List<Twin> twins) {
    static Order of(Ref source, Plan.@Nullable Scaling scaling, Provider provider, List<Twin> twins) {
        return new Order(
                new Plan(source, scaling, twins.stream().map(Twin::estimation).toList()), provider, twins);
    }

    public Ref source() {
        return plan.source();
    }

    public Subject subject(Twin twin) {
        Plan.Scaling scaling = plan.scaling();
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
