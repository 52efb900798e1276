package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Duration;

/** Reads the built-in controllers of pods. */
public final class Workloads {
    private Workloads() {}

    public static Workload read(WorkloadKind kind, JsonNode workload) {
        JsonNode spec = workload.path("spec");
        JsonNode status = workload.path("status");
        JsonNode template =
                (kind == WorkloadKind.CRON_JOB ? spec.path("jobTemplate").path("spec") : spec).path("template");
        Selector selector = switch (kind) {
            case CRON_JOB -> Selector.matching(Fields.labels(template));
            case REPLICATION_CONTROLLER -> Selector.matching(Fields.map(spec.path("selector")));
            default -> Fields.selector(spec.path("selector"));
        };
        int replicas = switch (kind) {
            case DAEMON_SET -> status.path("desiredNumberScheduled").asInt();
            case JOB -> spec.path("parallelism").asInt(1);
            case CRON_JOB -> 0;
            default -> spec.path("replicas").asInt(1);
        };
        JsonNode current = status.path(
                switch (kind) {
                    case DAEMON_SET -> "currentNumberScheduled";
                    case JOB -> "active";
                    default -> "replicas";
                });
        JsonNode ready = status.path(
                switch (kind) {
                    case DAEMON_SET -> "numberReady";
                    case JOB -> "ready";
                    default -> "readyReplicas";
                });
        return new Workload(
                new Ref(kind.apiVersion(), kind.kind(), Fields.key(workload), Fields.uid(workload)),
                workload.path("metadata").path("generation").asLong(),
                Fields.controller(workload),
                Fields.map(workload.path("metadata").path("labels"), name -> name.startsWith("trimtab.dev/")),
                Fields.map(workload.path("metadata").path("annotations"), name -> name.startsWith("trimtab.dev/")),
                selector,
                replicas,
                current.asInt(),
                ready.asInt(),
                kind == WorkloadKind.DEPLOYMENT ? rollout(spec, replicas) : Workload.Rollout.WITHOUT_SURGE,
                new Workload.Template(
                        Fields.labels(template),
                        Pods.annotations(template.path("metadata")),
                        PodSpecs.read(
                                template.path("spec"), Fields.key(workload).name())));
    }

    private static Workload.Rollout rollout(JsonNode spec, int replicas) {
        String surge = spec.at("/strategy/rollingUpdate/maxSurge").asText("25%");
        Integer amount = Ints.tryParse(surge.replace("%", ""));
        if (amount == null || spec.at("/strategy/type").asText().equals("Recreate")) {
            return Workload.Rollout.WITHOUT_SURGE;
        }
        return new Workload.Rollout(
                surge.endsWith("%") ? Ints.saturatedCast(Math.ceilDiv((long) amount * replicas, 100)) : amount,
                Duration.ofSeconds(spec.path("minReadySeconds").asInt()));
    }
}
