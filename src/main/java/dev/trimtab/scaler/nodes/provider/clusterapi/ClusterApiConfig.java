package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.google.common.base.Splitter;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where Cluster API keeps its objects, and which of them to scale.
 *
 * @param group the API group, which also prefixes the annotations
 * @param version empty for the one that the API server prefers
 * @param defaultArchitecture that of a template whose infrastructure does not say
 * @param filters a group is scaled if any of them selects it, or if there is none
 */
public record ClusterApiConfig(
        String group, String version, String defaultArchitecture, List<ClusterApiConfig.GroupFilter> filters) {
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

    /** One {@code --node-group-auto-discovery}. All its parts must hold, and an empty one does. */
    public record GroupFilter(String namespace, String clusterName, Selector labels) {
        private static final String PREFIX = "clusterapi:";
        private static final Pattern PART = Pattern.compile("([A-Za-z0-9][\\w./-]*)=([A-Za-z0-9][\\w.-]*)");

        static GroupFilter parse(String text) {
            if (!text.startsWith(PREFIX)) {
                throw new BadInput("--node-group-auto-discovery: '" + text + "' must start with " + PREFIX);
            }
            Map<String, String> parts = new HashMap<>();
            for (String part :
                    Splitter.on(',').trimResults().omitEmptyStrings().split(text.substring(PREFIX.length()))) {
                Matcher pair = PART.matcher(part);
                if (!pair.matches()) {
                    throw new BadInput("--node-group-auto-discovery: '" + part + "' is not key=value");
                }
                if (parts.put(pair.group(1), pair.group(2)) != null) {
                    throw new BadInput(
                            "--node-group-auto-discovery: " + pair.group(1) + " is given twice; repeat the flag");
                }
            }
            String namespace = Objects.toString(parts.remove("namespace"), "");
            String clusterName = Objects.toString(parts.remove("clusterName"), "");
            return new GroupFilter(namespace, clusterName, Selector.matching(parts));
        }

        boolean selects(Scalable scalable) {
            return (namespace.isEmpty() || namespace.equals(scalable.key().namespace()))
                    && (clusterName.isEmpty() || clusterName.equals(scalable.clusterName()))
                    && labels.matches(scalable.labels());
        }
    }
}
