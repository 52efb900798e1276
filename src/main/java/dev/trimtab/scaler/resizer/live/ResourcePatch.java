package dev.trimtab.scaler.resizer.live;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.resizer.sizing.ResizerReason;
import dev.trimtab.scaler.resizer.sizing.Size;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes one container's requests and limits in a pod template, and nothing else. */
final class ResourcePatch {
    private ResourcePatch() {}

    /** It applies only to the generation that was read, in which the container's position is known. */
    static WriteResult write(Writes writes, Sizing sizing, Workload workload, Size size) {
        Container container = sizing.find(workload).orElseThrow();
        PodSpec pod = workload.template().spec();
        String path = "/spec/template/spec/"
                + (pod.containers().contains(container)
                        ? "containers/" + pod.containers().indexOf(container)
                        : "initContainers/" + pod.initContainers().indexOf(container));
        ArrayNode operations = Json.array();
        operation(operations, "test", "/metadata/uid")
                .put("value", workload.ref().uid());
        operation(operations, "test", "/metadata/generation").put("value", workload.generation());
        operation(operations, "add", path + "/resources/requests").set("value", Json.tree(spelled(size.requests())));
        operation(operations, "add", path + "/resources/limits").set("value", Json.tree(spelled(size.limits())));
        return writes.patch(
                Kind.of(WorkloadKind.named(workload.ref().kind()).orElseThrow()),
                workload.ref().key(),
                Patch.operations(operations));
    }

    static Decision failure(Sizing sizing, WriteResult outcome, Instant now) {
        return sizing.hold(now, ResizerReason.FAILED_RESIZE, "Could not resize " + sizing + ": " + outcome.problem())
                .asWarning();
    }

    static Map<String, String> spelled(Resources amounts) {
        return amounts.names().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> amounts.orZero(name).toString()));
    }

    private static ObjectNode operation(ArrayNode operations, String name, String path) {
        return operations.addObject().put("op", name).put("path", path);
    }
}
