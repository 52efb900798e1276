package dev.trimtab.scaler.nodes.provider.clusterapi;

import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.provider.TemplateNodes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the node that a group would add, for scaling from zero. */
final class ClusterApiTemplates {
    private static final String OS = "kubernetes.io/os";
    private static final String ARCH = "kubernetes.io/arch";
    private static final Quantity DEFAULT_PODS = Quantity.parse("110");

    /** Cluster API copies these labels from a Machine to its Node. */
    private static final Pattern PROPAGATED = Pattern.compile(
            "(node-role\\.kubernetes\\.io|(.+\\.)?node-restriction\\.kubernetes\\.io|(.+\\.)?node\\.cluster\\.x-k8s\\.io)/.*");

    private static final List<String> FROM_MEMBER = List.of(
            OS,
            ARCH,
            "node.kubernetes.io/instance-type",
            "beta.kubernetes.io/instance-type",
            "topology.kubernetes.io/region",
            "failure-domain.beta.kubernetes.io/region",
            "failure-domain.beta.kubernetes.io/zone");

    private ClusterApiTemplates() {}

    /** Null unless both cpu and memory are known. Throws {@link BadInput} for a malformed annotation. */
    static @Nullable Node of(GroupAnnotations group, Infrastructure.Shape shape, @Nullable Node member) {
        Resources capacity = Resources.NONE
                .with(Resources.PODS, DEFAULT_PODS)
                .overriddenBy(shape.capacity())
                .overriddenBy(group.capacity());
        if (capacity.cpuMillis() <= 0 || capacity.memoryBytes() <= 0) {
            return null;
        }
        String name = group.scalable().key().name() + "-template";
        Map<String, String> labels = new HashMap<>();
        labels.put("kubernetes.io/hostname", name);
        labels.put(OS, shape.operatingSystem().isEmpty() ? "linux" : shape.operatingSystem());
        labels.put(ARCH, shape.architecture().isEmpty() ? group.config().defaultArchitecture() : shape.architecture());
        copy(group.scalable().templateLabels(), PROPAGATED.asMatchPredicate(), labels);
        labels.putAll(group.labels());
        if (member != null) {
            copy(member.labels(), FROM_MEMBER::contains, labels);
        }
        Map<List<String>, Taint> taints = new LinkedHashMap<>();
        Stream.concat(group.scalable().taints().stream(), group.taints().stream())
                .forEach(taint -> taints.put(List.of(taint.key(), taint.effect()), taint));
        return TemplateNodes.of(name, labels, List.copyOf(taints.values()), capacity, capacity);
    }

    private static void copy(Map<String, String> from, Predicate<String> wanted, Map<String, String> to) {
        from.forEach((key, value) -> {
            if (wanted.test(key)) {
                to.put(key, value);
            }
        });
    }
}
