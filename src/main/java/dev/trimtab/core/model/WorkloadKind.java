package dev.trimtab.core.model;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The built-in kinds that own pods. */
public enum WorkloadKind {
    DEPLOYMENT("apps/v1", "Deployment"),
    REPLICA_SET("apps/v1", "ReplicaSet"),
    STATEFUL_SET("apps/v1", "StatefulSet"),
    DAEMON_SET("apps/v1", "DaemonSet"),
    JOB("batch/v1", "Job"),
    CRON_JOB("batch/v1", "CronJob"),
    REPLICATION_CONTROLLER("v1", "ReplicationController");

    private static final Map<String, WorkloadKind> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(WorkloadKind::kind, kind -> kind));

    private final String apiVersion;
    private final String kind;

    WorkloadKind(String apiVersion, String kind) {
        this.apiVersion = apiVersion;
        this.kind = kind;
    }

    public static Optional<WorkloadKind> named(String kind) {
        return Optional.ofNullable(BY_NAME.get(kind));
    }

    public String apiVersion() {
        return apiVersion;
    }

    public String kind() {
        return kind;
    }

    /** The kinds whose scale can be read from the view. */
    public static final Set<WorkloadKind> SCALABLE =
            Set.of(DEPLOYMENT, REPLICA_SET, STATEFUL_SET, REPLICATION_CONTROLLER);
}
