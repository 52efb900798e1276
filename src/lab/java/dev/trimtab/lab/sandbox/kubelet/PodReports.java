package dev.trimtab.lab.sandbox.kubelet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pod's status, and the changes that a kubelet makes to it. */
final class PodReports {
    private static final String RESIZE_PENDING = "PodResizePending";
    private static final String RESIZE_IN_PROGRESS = "PodResizeInProgress";

    private final JsonNode pod;
    private final ObjectNode status;

    PodReports(JsonNode pod) {
        this.pod = pod;
        this.status = pod.path("status").deepCopy();
    }

    ObjectNode status() {
        return status;
    }

    /** The containers that keep running: the ordinary ones, and then sidecars. */
    static List<JsonNode> running(JsonNode pod) {
        return Stream.concat(
                        pod.at("/spec/containers").valueStream(),
                        pod.at("/spec/initContainers").valueStream().filter(PodReports::isSidecar))
                .toList();
    }

    void start(boolean ready, Instant at) {
        status.put("phase", "Running").put("startTime", time(at));
        status.put("hostIP", "127.0.0.1").remove("nominatedNodeName");
        for (JsonNode container : pod.at("/spec/initContainers")) {
            ObjectNode report = started(container, at);
            if (!isSidecar(container)) {
                report.put("started", false).putObject("state").set("terminated", ended("Completed", 0, report, at));
            }
            status.withArrayProperty("initContainerStatuses").add(report);
        }
        ArrayNode reports = status.putArray("containerStatuses");
        pod.at("/spec/containers").forEach(container -> reports.add(started(container, at)));
        Stream.of("PodScheduled", "PodReadyToStartContainers", "Initialized")
                .forEach(type -> set(condition(type, true, at)));
        setReady(ready, at);
    }

    void setReady(boolean ready, Instant at) {
        set(condition("ContainersReady", ready, at));
        set(condition("Ready", ready, at));
        status.path("containerStatuses").forEach(report -> ((ObjectNode) report).put("ready", ready));
    }

    int restarts() {
        return status.path("containerStatuses")
                .valueStream()
                .mapToInt(report -> report.path("restartCount").asInt())
                .sum();
    }

    void succeed(Instant at) {
        setReady(false, at);
        status.put("phase", "Succeeded");
        for (JsonNode report : status.path("containerStatuses")) {
            ObjectNode end = ended("Completed", 0, report, at);
            ((ObjectNode) report).put("started", false).putObject("state").set("terminated", end);
        }
    }

    void oomKill(String container, Instant at) {
        ObjectNode report = report(container)
                .orElseThrow(() -> new Failure("pod " + Fields.key(pod) + " runs no container " + container));
        restart(report, "OOMKilled", 137, at);
    }

    void resize(Behaviour.Resize answer, Instant at) {
        remove(RESIZE_PENDING);
        remove(RESIZE_IN_PROGRESS);
        for (JsonNode container : running(pod)) {
            report(container.path("name").asText())
                    .filter(report -> !report.path("resources").equals(container.path("resources")))
                    .ifPresent(report -> resize(container, report, answer, at));
        }
    }

    static ObjectNode condition(String type, boolean holds, Instant since) {
        return Json.object()
                .put("type", type)
                .put("status", holds ? "True" : "False")
                .put("lastTransitionTime", time(since));
    }

    static String time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private void resize(JsonNode container, ObjectNode report, Behaviour.Resize answer, Instant at) {
        switch (answer) {
            case DEFERRED ->
                set(condition(RESIZE_PENDING, true, at)
                        .put("reason", "Deferred")
                        .put("message", "The node has no room now"));
            case INFEASIBLE ->
                set(condition(RESIZE_PENDING, true, at)
                        .put("reason", "Infeasible")
                        .put("message", "The node is too small"));
            case ERROR ->
                set(condition(RESIZE_IN_PROGRESS, true, at)
                        .put("reason", "Error")
                        .put("message", "The runtime refused"));
            case INPROGRESS -> set(condition(RESIZE_IN_PROGRESS, true, at));
            case DONE -> {
                if (needsRestart(container, report)) {
                    restart(report, "Completed", 0, at);
                }
                allocate(container, report);
            }
        }
    }

    private static boolean needsRestart(JsonNode container, JsonNode report) {
        return container
                .path("resizePolicy")
                .valueStream()
                .filter(policy -> policy.path("restartPolicy").asText().equals("RestartContainer"))
                .map(policy -> policy.path("resourceName").asText())
                .flatMap(name -> Stream.of("/resources/requests/" + name, "/resources/limits/" + name))
                .anyMatch(field -> !container.at(field).equals(report.at(field)));
    }

    private Optional<ObjectNode> report(String container) {
        return Stream.concat(
                        status.path("containerStatuses").valueStream(),
                        status.path("initContainerStatuses").valueStream())
                .filter(report -> report.path("name").asText().equals(container))
                .map(ObjectNode.class::cast)
                .findFirst();
    }

    private void set(ObjectNode condition) {
        remove(condition.path("type").asText());
        status.withArrayProperty("conditions")
                .add(condition.put(
                        "observedGeneration", pod.at("/metadata/generation").asLong()));
    }

    private void remove(String type) {
        status.withArrayProperty("conditions")
                .removeIf(condition -> condition.path("type").asText().equals(type));
    }

    private static ObjectNode started(JsonNode container, Instant at) {
        ObjectNode report = Json.object()
                .put("name", container.path("name").asText())
                .put("image", container.path("image").asText())
                .put("imageID", "")
                .put("ready", true)
                .put("started", true)
                .put("restartCount", 0);
        report.withObject("/state/running").put("startedAt", time(at));
        allocate(container, report);
        return report;
    }

    private static void allocate(JsonNode container, ObjectNode report) {
        report.set("resources", container.path("resources"));
        report.set("allocatedResources", container.path("resources").get("requests"));
    }

    private static void restart(ObjectNode report, String reason, int exitCode, Instant at) {
        report.putObject("lastState").set("terminated", ended(reason, exitCode, report, at));
        report.put("restartCount", report.path("restartCount").asInt() + 1);
        report.putObject("state").putObject("running").put("startedAt", time(at));
    }

    private static ObjectNode ended(String reason, int exitCode, JsonNode report, Instant at) {
        return Json.object()
                .put("reason", reason)
                .put("exitCode", exitCode)
                .put("startedAt", report.at("/state/running/startedAt").asText(time(at)))
                .put("finishedAt", time(at));
    }

    private static boolean isSidecar(JsonNode container) {
        return container.path("restartPolicy").asText().equals("Always");
    }
}
