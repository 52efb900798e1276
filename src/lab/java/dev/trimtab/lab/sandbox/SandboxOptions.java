package dev.trimtab.lab.sandbox;

import dev.trimtab.lab.sandbox.plane.PlaneOptions;
import java.util.ArrayList;
import java.util.List;

/** How a sandbox differs from the usual one, which has the CRDs, {@code metrics.k8s.io} and Kubernetes' HPA controller. */
public final class SandboxOptions {
    private static final List<String> CONTROLLERS = List.of(
            "clusterrole-aggregation",
            "cronjob",
            "daemonset",
            "deployment",
            "disruption",
            "garbagecollector",
            "horizontalpodautoscaling",
            "job",
            "namespace",
            "persistentvolume-binder",
            "podgc",
            "replicaset",
            "replicationcontroller",
            "resourceclaim-controller",
            "resourcequota",
            "serviceaccount",
            "statefulset",
            "taint-eviction-controller");

    private final List<String> controllers = new ArrayList<>(CONTROLLERS);
    private boolean audit;
    private boolean crds = true;
    private boolean resourceMetrics = true;

    private final List<String> controllerManagerFlags = new ArrayList<>();
    private final List<String> schedulerFlags = new ArrayList<>();

    /** As {@code --own-hpas} needs. Otherwise it runs, and syncs every 2 s. */
    public SandboxOptions withoutHpaController() {
        controllers.remove("horizontalpodautoscaling");
        return this;
    }

    public SandboxOptions withAuditLog() {
        audit = true;
        return this;
    }

    public SandboxOptions withoutCrds() {
        crds = false;
        return this;
    }

    public SandboxOptions withoutResourceMetrics() {
        resourceMetrics = false;
        return this;
    }

    /** Also the HPA controller's. {@code --controllers=NAME} adds to those that run. */
    public SandboxOptions withControllerManagerFlags(String... flags) {
        controllerManagerFlags.addAll(List.of(flags));
        return this;
    }

    public SandboxOptions withSchedulerFlags(String... flags) {
        schedulerFlags.addAll(List.of(flags));
        return this;
    }

    boolean crds() {
        return crds;
    }

    boolean resourceMetrics() {
        return resourceMetrics;
    }

    PlaneOptions plane() {
        return new PlaneOptions(
                List.copyOf(controllers),
                audit,
                false,
                List.of(),
                List.copyOf(controllerManagerFlags),
                List.copyOf(schedulerFlags));
    }
}
