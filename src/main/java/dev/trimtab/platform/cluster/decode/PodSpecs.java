package dev.trimtab.platform.cluster.decode;

import static dev.trimtab.platform.cluster.decode.Fields.list;
import static dev.trimtab.platform.cluster.decode.Fields.resources;
import static dev.trimtab.platform.cluster.decode.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterables;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Placement;
import dev.trimtab.core.model.PodClaim;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.UpstreamContainer;
import dev.trimtab.core.model.Volume;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the {@code spec} of a pod or pod template. */
public final class PodSpecs {
    /** Equal quantities may differ in notation, which limits keep when they are scaled. */
    private record Spelled(PodSpec spec, List<Quantity.Notation> notations) {}

    private record Shared(PodSpec spec, int size) {}

    /** Room for about 8,000 ordinary specs. */
    private static final Map<Spelled, Shared> SHARED = CacheBuilder.newBuilder()
            .maximumWeight(24 << 20)
            .<Spelled, Shared>weigher((_, shared) -> shared.size())
            .build()
            .asMap();

    private static final Interner<Placement> PLACEMENTS = Interners.newWeakInterner();
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final List<String> INLINE_DISKS = List.of(
            "awsElasticBlockStore",
            "azureDisk",
            "cinder",
            "gcePersistentDisk",
            "iscsi",
            "portworxVolume",
            "rbd",
            "vsphereVolume");

    private PodSpecs() {}

    /** The name is that of the pod or workload. */
    public static PodSpec read(JsonNode spec, String ownerName) {
        PodSpec read = new PodSpec(
                list(spec.path("containers"), PodSpecs::container),
                list(spec.path("initContainers"), PodSpecs::container),
                resources(spec.path("resources").path("requests")),
                resources(spec.path("resources").path("limits")),
                resources(spec.path("overhead")),
                PLACEMENTS.intern(placement(spec)),
                spec.path("volumes")
                        .valueStream()
                        .flatMap(volume -> volume(volume).stream())
                        .toList(),
                list(spec.path("resourceClaims"), PodSpecs::claim),
                spec.path("priority").asInt(),
                text(spec.path("priorityClassName")),
                !spec.path("preemptionPolicy").asText().equals("Never"),
                spec.hasNonNull("schedulerName") ? text(spec.path("schedulerName")) : "default-scheduler",
                Duration.ofSeconds(spec.path("terminationGracePeriodSeconds").asLong(30)),
                unknownRule(spec),
                upstream(spec, ownerName));
        List<Quantity.Notation> notations = new ArrayList<>();
        for (Container container : read.containers()) {
            for (Resources amounts : List.of(container.requests(), container.limits())) {
                amounts.names()
                        .forEach(name -> notations.add(amounts.orZero(name).notation()));
            }
        }
        return SHARED.computeIfAbsent(new Spelled(read, notations), _ -> new Shared(read, Sizes.weightOf(spec)))
                .spec();
    }

    private static PodClaim claim(JsonNode entry) {
        boolean fromTemplate = !entry.hasNonNull("resourceClaimName");
        return new PodClaim(
                text(entry.path("name")),
                text(entry.path(fromTemplate ? "resourceClaimTemplateName" : "resourceClaimName")),
                fromTemplate);
    }

    private static String unknownRule(JsonNode spec) {
        // Kubernetes 1.35 called it workloadRef.
        return spec.hasNonNull("schedulingGroup") || spec.hasNonNull("workloadRef") ? "a scheduling group" : "";
    }

    /** The terms of a {@code NodeSelector}, as pods and volumes have them; null where it is absent. */
    public static @Nullable List<Placement.NodeTerm> nodeTerms(JsonNode nodeSelector) {
        return nodeSelector.isObject()
                ? list(
                        nodeSelector.path("nodeSelectorTerms"),
                        term -> new Placement.NodeTerm(
                                Fields.expressions(term.path("matchExpressions"), "key"),
                                Fields.expressions(term.path("matchFields"), "key")))
                : null;
    }

    private static List<UpstreamContainer> upstream(JsonNode spec, String ownerName) {
        List<UpstreamContainer> found = new ArrayList<>(0);
        for (JsonNode container : Iterables.concat(spec.path("containers"), spec.path("initContainers"))) {
            UpstreamCommand.of(container, ownerName)
                    .ifPresent(command -> found.add(new UpstreamContainer(
                            command.program(),
                            container.path("image").asText(),
                            spec.path("serviceAccountName").asText("default"),
                            command.keptFlags())));
        }
        return List.copyOf(found);
    }

    private static Container container(JsonNode container) {
        return new Container(
                text(container.path("name")),
                resources(container.path("resources").path("requests")),
                resources(container.path("resources").path("limits")),
                container.path("restartPolicy").asText().equals("Always"),
                container
                        .path("ports")
                        .valueStream()
                        .filter(port -> port.path("hostPort").asInt() > 0)
                        .map(PodSpecs::hostPort)
                        .toList(),
                container
                        .path("resizePolicy")
                        .valueStream()
                        .filter(policy -> policy.path("restartPolicy").asText().equals("RestartContainer"))
                        .map(policy -> text(policy.path("resourceName")))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    private static Container.HostPort hostPort(JsonNode port) {
        String ip = text(port.path("hostIP"));
        return new Container.HostPort(
                port.path("hostPort").asInt(), port.path("protocol").asText("TCP"), ip.equals("0.0.0.0") ? "" : ip);
    }

    private static Optional<Volume> volume(JsonNode volume) {
        if (volume.has("persistentVolumeClaim")) {
            return Optional.of(
                    new Volume.Claim(text(volume.path("persistentVolumeClaim").path("claimName"))));
        }
        if (volume.has("ephemeral")) {
            return Optional.of(new Volume.Ephemeral(text(volume.path("name"))));
        }
        if (volume.has("hostPath")
                || (volume.has("emptyDir")
                        && !volume.path("emptyDir").path("medium").asText().equals("Memory"))) {
            return Optional.of(new Volume.Local(text(volume.path("name"))));
        }
        return INLINE_DISKS.stream().filter(volume::has).findFirst().map(Volume.InlineDisk::new);
    }

    private static Placement placement(JsonNode spec) {
        JsonNode affinity = spec.path("affinity");
        return new Placement(
                Fields.map(spec.path("nodeSelector")),
                nodeTerms(affinity.path("nodeAffinity").path(REQUIRED)),
                list(spec.path("tolerations"), PodSpecs::toleration),
                list(affinity.path("podAffinity").path(REQUIRED), PodSpecs::podTerm),
                list(affinity.path("podAntiAffinity").path(REQUIRED), PodSpecs::podTerm),
                spec.path("topologySpreadConstraints")
                        .valueStream()
                        .filter(item -> item.path("whenUnsatisfiable").asText().equals("DoNotSchedule"))
                        .map(PodSpecs::spread)
                        .toList());
    }

    static Placement.Toleration toleration(JsonNode item) {
        return new Placement.Toleration(
                text(item.path("key")),
                text(item.path("operator")),
                text(item.path("value")),
                text(item.path("effect")));
    }

    private static Placement.PodTerm podTerm(JsonNode term) {
        JsonNode namespaceSelector = term.path("namespaceSelector");
        return new Placement.PodTerm(
                Fields.selector(term.path("labelSelector")),
                Fields.texts(term.path("namespaces")),
                namespaceSelector.isObject() ? Fields.selector(namespaceSelector) : null,
                text(term.path("topologyKey")));
    }

    private static Placement.Spread spread(JsonNode item) {
        return new Placement.Spread(
                item.path("maxSkew").asInt(),
                text(item.path("topologyKey")),
                Fields.selector(item.path("labelSelector")),
                Fields.texts(item.path("matchLabelKeys")),
                item.path("minDomains").asInt(1),
                !item.path("nodeAffinityPolicy").asText().equals("Ignore"),
                item.path("nodeTaintsPolicy").asText().equals("Honor"));
    }
}
