package dev.trimtab.core.attention;

import com.google.common.base.CaseFormat;
import java.time.Duration;

/** What can need a person. Each has a time for which it may well pass by itself, and what to do about it after that. */
public enum ProblemKind {
    PODS_UNSCHEDULABLE(
            30,
            "Pods have no node",
            "Ask `trimtab explain` about the workload. Change what its pods ask for, raise a group's maximum, or add a group that suits them."),
    METRIC_FAILING(
            30,
            "A metric cannot be read",
            "Nothing shrinks meanwhile, and growth may be missed. Repair the metric's source, or correct the scaler."),
    AT_MAXIMUM(
            30,
            "A workload is at its maximum",
            "Its metrics ask for more. Raise maxReplicas, or find out why the load has grown."),
    QUOTA_IN_THE_WAY(10, "A quota is in the way", "Raise the ResourceQuota, or lower what the namespace requests."),
    SHORT_OF_REPLICAS(
            300, "A workload is short of replicas", "Look at the Events and the logs of the pods that are not Ready."),
    RESIZE_STUCK(
            60,
            "A resize is stuck",
            "The pod runs at its old size. Make room on its node, or let the pod be recreated."),
    DRAIN_STUCK(
            900, "A drain is stuck", "Ask `trimtab explain` about the node for the pod or budget that it waits for."),
    OUT_OF_MEMORY_LOOP(
            0,
            "A container keeps running out of memory",
            "Raise its memory limit, or its VPA's maxAllowed. If its use never levels off, it has a leak."),
    GROUP_BACKED_OFF(
            0,
            "A node group fails to grow",
            "Look at the provider's quota and capacity. Trimtab tries other groups meanwhile."),
    GROUP_UNHEALTHY(60, "A node group is unhealthy", "Look at its unready nodes, and at the provider's credentials."),
    CLUSTER_UNHEALTHY(
            60,
            "Too many nodes are unready",
            "No node is added or removed. Repair the nodes, or see --ok-total-unready-count."),
    STANDING_DOWN(60, "A scaler stands down", "Stop the program that it replaces, or turn this scaler off."),
    SCALER_WAITING(60, "A scaler cannot start", "Give it the permission, the CRD or the API that it waits for."),
    PAUSED(0, "Shrinking is paused", "Run `trimtab resume` when the reason has passed."),
    ACTION_FAILED(
            0,
            "An action did not have its outcome",
            "Trimtab tries again after a pause. Remove the cause that the message names."),
    UNREADABLE(0, "An object cannot be read", "Trimtab does not serve it. Correct the field that the message names."),
    OTHER_WARNING(60, "A warning lasts", "Ask `trimtab explain` about the object.");

    private final Duration grace;
    private final String title;
    private final String advice;

    ProblemKind(int graceSeconds, String title, String advice) {
        this.grace = Duration.ofSeconds(graceSeconds);
        this.title = title;
        this.advice = advice;
    }

    /** The name in metrics and JSON, such as {@code AtMaximum}. */
    public String code() {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());
    }

    public Duration grace() {
        return grace;
    }

    public String title() {
        return title;
    }

    public String advice() {
        return advice;
    }
}
