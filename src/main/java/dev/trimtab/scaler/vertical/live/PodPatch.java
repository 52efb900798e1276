package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.VerticalScaler;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.VpaStatusJson;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The JSON patch that gives a pod its size. */
final class PodPatch {
    private final JsonNode pod;
    private final ArrayNode operations = Json.array();
    private final Set<String> created = new HashSet<>();

    /** The JSON tells which parents exist already. */
    private PodPatch(JsonNode pod) {
        this.pod = pod;
    }

    static ArrayNode admission(JsonNode json, PodSpec before, VerticalScaler.Admission admission) {
        Sized sized = admission.sized();
        PodPatch patch = new PodPatch(json);
        List<String> updates = new ArrayList<>();
        for (Container old : before.running()) {
            Container wanted = sized.spec().container(old.name()).orElseThrow();
            int index = (old.sidecar() ? before.initContainers() : before.containers()).indexOf(old);
            String path = "/spec/" + listOf(old) + "/" + index + "/resources";
            List<String> items = new ArrayList<>(sized.notes().getOrDefault(old.name(), List.of()));
            patch.set(path + "/requests", old.requests(), wanted.requests())
                    .forEach(resource -> items.add(resource + " request"));
            patch.set(path + "/limits", old.limits(), wanted.limits())
                    .forEach(resource -> items.add(resource + " limit"));
            if (!items.isEmpty()) {
                updates.add(
                        (old.sidecar() ? "init container " : "container ") + index + ": " + String.join(", ", items));
            }
        }
        if (!updates.isEmpty()) {
            patch.annotate(
                    "vpaUpdates",
                    "Pod resources updated by " + admission.vpa().key().name() + ": " + String.join("; ", updates));
        }
        patch.annotate(
                "vpaObservedContainers",
                before.running().stream().map(Container::name).collect(Collectors.joining(", ")));
        sized.boosted()
                .forEach(original ->
                        patch.annotate(StartupBoost.ANNOTATION_PREFIX + original.name(), BoostJson.write(original)));
        return patch.operations;
    }

    /** For {@code pods/resize}: a strategic merge by container name, which another pod of the same name refuses. */
    static Patch resize(Pod pod, PodSpec wanted) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", pod.uid());
        ObjectNode spec = patch.putObject("spec");
        wanted.running().stream()
                .filter(container -> !pod.spec().running().contains(container))
                .forEach(container -> {
                    ObjectNode resources = spec.withArrayProperty(listOf(container))
                            .addObject()
                            .put("name", container.name())
                            .putObject("resources");
                    resources.set("requests", VpaStatusJson.amounts(container.requests()));
                    resources.set("limits", VpaStatusJson.amounts(container.limits()));
                });
        return Patch.strategic(patch);
    }

    private static String listOf(Container container) {
        return container.sidecar() ? "initContainers" : "containers";
    }

    private List<String> set(String parent, Resources before, Resources after) {
        List<String> changed = ContainerPolicy.RESOURCES.stream()
                .filter(name -> after.has(name) && !after.orZero(name).equals(before.get(name)))
                .toList();
        changed.forEach(name -> add(parent, name, after.orZero(name).toString()));
        return changed;
    }

    private void annotate(String name, String value) {
        add("/metadata/annotations", name.replace("/", "~1"), value);
    }

    private void add(String parent, String name, String value) {
        create(parent);
        operations.addObject().put("op", "add").put("path", parent + "/" + name).put("value", value);
    }

    private void create(String path) {
        if (!pod.at(path).isContainerNode() && created.add(path)) {
            create(path.substring(0, path.lastIndexOf('/')));
            operations.addObject().put("op", "add").put("path", path).putObject("value");
        }
    }
}
