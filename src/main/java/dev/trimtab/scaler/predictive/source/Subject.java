package dev.trimtab.scaler.predictive.source;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to read.
 *
 * @param owner the IHPA, or an Estimator that stands alone; no query reaches beyond its namespace
 * @param estimator names what is stored for it
 * @param target whose pods' CPU or memory is meant
 */
public record Subject(
        Ref owner,
        Key estimator,
        ForecastMetric metric,
        @Nullable Ref target) {
    public String namespace() {
        return owner.key().namespace();
    }

    public Ref workload() {
        return requireNonNull(target, "a Resource metric belongs to an IHPA, which has a target");
    }

    /** The selector's requirements but those on the namespace, which a query sets itself. Throws if they ask for another. */
    public List<Selector.Requirement> requirementsBeside(String namespaceLabel) {
        List<Selector.Requirement> others = new ArrayList<>();
        for (Selector.Requirement requirement : metric.selector().requirements()) {
            if (!requirement.key().equalsIgnoreCase(namespaceLabel)) {
                others.add(requirement);
            } else if (!requirement.matches(Map.of(requirement.key(), namespace()))) {
                throw new QueryFailure("the selector asks for " + requirement + ", and only metrics of namespace "
                        + namespace() + " can be read here");
            }
        }
        return others;
    }
}
