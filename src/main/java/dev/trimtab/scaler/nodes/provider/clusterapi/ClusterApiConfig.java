package dev.trimtab.scaler.nodes.provider.clusterapi;

import dev.trimtab.core.model.BadInput;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where Cluster API keeps its objects, and which of them to scale.
 *
 * @param group the API group, which also prefixes the annotations
 * @param version empty for the one that the API server prefers
 * @param defaultArchitecture that of a template whose infrastructure does not say
 * @param filters a group is scaled if any of them selects it, or if there is none
 */
public record ClusterApiConfig(String group, String version, String defaultArchitecture, List<GroupFilter> filters) {
    private static final List<String> ARCHITECTURES = List.of("amd64", "arm64", "ppc64le", "s390x");

    /** Throws {@link BadInput} that names the flag or variable. */
    public static ClusterApiConfig read(List<String> discovery, Map<String, String> environment) {
        String architecture = variable(environment, "CAPI_SCALE_ZERO_DEFAULT_ARCH", "amd64");
        if (!ARCHITECTURES.contains(architecture)) {
            throw new BadInput("CAPI_SCALE_ZERO_DEFAULT_ARCH must be one of " + String.join(", ", ARCHITECTURES));
        }
        return new ClusterApiConfig(
                variable(environment, "CAPI_GROUP", "cluster.x-k8s.io"),
                variable(environment, "CAPI_VERSION", ""),
                architecture,
                discovery.stream().map(GroupFilter::parse).toList());
    }

    private static String variable(Map<String, String> environment, String name, String otherwise) {
        String value = environment.getOrDefault(name, "");
        if (!value.matches("([a-z0-9][a-z0-9.-]*)?")) {
            throw new BadInput(name + ": '" + value + "' is not a valid name");
        }
        return value.isEmpty() ? otherwise : value;
    }

    /** An annotation or label of Cluster API's. */
    String key(String name) {
        return group + "/" + name;
    }

    boolean selects(Scalable scalable) {
        return filters.isEmpty() || filters.stream().anyMatch(filter -> filter.selects(scalable));
    }

    /** The one namespace that all filters name, so that a Role is enough; otherwise empty. */
    String namespace() {
        Set<String> named = filters.stream().map(GroupFilter::namespace).collect(Collectors.toSet());
        return named.size() == 1 ? named.iterator().next() : "";
    }
}
