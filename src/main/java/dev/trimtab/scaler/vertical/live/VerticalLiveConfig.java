package dev.trimtab.scaler.vertical.live;

import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The flags that only the running controller needs.
 *
 * @param onlyNamespace empty for all but the ignored ones
 *
 * @param prometheus where history comes from in place of checkpoints; null for checkpoints
 */
public record VerticalLiveConfig(
        FeatureGates gates,
        String onlyNamespace,
        List<String> ignoredNamespaces,

        Duration sweepInterval,
        PrometheusHistory.@Nullable Config prometheus) {

    /** Narrows a watch to the namespaces that are ours. */
    public Query scoped(Kind kind) {
        return Query.all(kind)
                .in(onlyNamespace)
                .withFields(ignoredNamespaces.stream()
                        .map(name -> "metadata.namespace!=" + name)
                        .collect(Collectors.joining(",")));
    }

    boolean serves(String namespace) {
        return onlyNamespace.isEmpty() ? !ignoredNamespaces.contains(namespace) : onlyNamespace.equals(namespace);
    }
}
