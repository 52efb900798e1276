package dev.trimtab.platform.cluster.decode;

import static dev.trimtab.platform.cluster.decode.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a pod. */
public final class Pods {
    private static final Interner<List<PodStatus.ContainerStatus>> CONTAINERS = Interners.newWeakInterner();

    private static final AtomicReference<PodStatus> LAST_STATUS = new AtomicReference<>(PodStatus.NEW);

    private Pods() {}

    public static Pod read(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        return new Pod(
                Fields.key(pod),
                Fields.uid(pod),
                Fields.time(metadata.path("creationTimestamp")),
                Fields.timeOrNull(metadata.path("deletionTimestamp")),
                Fields.labels(pod),
                annotations(metadata),
                Fields.controller(pod),
                text(pod.path("spec").path("nodeName")),
                PodSpecs.read(pod.path("spec"), metadata.path("name").asText()),
                shared(status(pod.path("status"))));
    }

    /** Network plug-ins and meshes give each pod large annotations of its own, so only autoscalers' are kept. */
    static Map<String, String> annotations(JsonNode metadata) {
        return Fields.map(
                metadata.path("annotations"),
                name -> name.startsWith("vpa")
                        || name.startsWith("cluster-autoscaler.kubernetes.io/")
                        || name.startsWith("trimtab.dev/")
                        || name.equals(Pod.DO_NOT_DISRUPT)
                        || name.equals("kubernetes.io/config.mirror")
                        || name.equals("kubernetes.io/config.source"));
    }

    /** Replicas follow each other in a list, and those that came up in the same second have the same status. */
    private static PodStatus shared(PodStatus status) {
        return LAST_STATUS.updateAndGet(last -> last.equals(status) ? last : status);
    }

    private static PodStatus status(JsonNode status) {
        Condition scheduled = condition(status, "PodScheduled");
        return new PodStatus(
                switch (status.path("phase").asText()) {
                    case "", "Pending" -> PodStatus.Phase.PENDING;
                    case "Running" -> PodStatus.Phase.RUNNING;
                    case "Succeeded" -> PodStatus.Phase.SUCCEEDED;
                    case "Failed" -> PodStatus.Phase.FAILED;
                    default -> PodStatus.Phase.UNKNOWN;
                },
                Fields.timeOrNull(status.path("startTime")),
                condition(status, "Ready"),
                scheduled == null || scheduled.isTrue() ? null : scheduled,
                condition(status, "PodResizePending"),
                condition(status, "PodResizeInProgress"),
                text(status.path("nominatedNodeName")),
                CONTAINERS.intern(Stream.concat(
                                status.path("containerStatuses").valueStream(),
                                status.path("initContainerStatuses")
                                        .valueStream()
                                        .filter(init -> !init.path("state").has("terminated")))
                        .map(Pods::container)
                        .filter(container -> container.requests() != null || container.ended() != null)
                        .toList()));
    }

    private static @Nullable Condition condition(JsonNode status, String type) {
        for (JsonNode condition : status.path("conditions")) {
            if (condition.path("type").asText().equals(type)) {
                return Fields.condition(condition);
            }
        }
        return null;
    }

    private static PodStatus.ContainerStatus container(JsonNode status) {
        JsonNode resources = status.path("resources");
        JsonNode ended = status.path(status.path("state").has("terminated") ? "state" : "lastState")
                .path("terminated");
        return new PodStatus.ContainerStatus(
                text(status.path("name")),
                resources.isObject() ? Fields.resources(resources.path("requests")) : null,
                resources.isObject() ? Fields.resources(resources.path("limits")) : null,
                Fields.resources(status.path("allocatedResources")),
                status.path("restartCount").asInt(),
                ended.isObject()
                        ? new PodStatus.Termination(
                                text(ended.path("reason")),
                                Fields.time(ended.path("startedAt")),
                                Fields.time(ended.path("finishedAt")))
                        : null);
    }
}
