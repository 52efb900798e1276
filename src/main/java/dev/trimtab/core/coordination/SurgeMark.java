package dev.trimtab.core.coordination;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The annotation on a pod that has been taken from its ReplicaSet, which then starts another. It holds all that any
 * leader needs to finish the surge or to undo it.
 *
 * @param hash the value of the label that was removed
 * @param ready how many of the Deployment's pods served before
 * @param graceSeconds for the eviction
 */
public record SurgeMark(
        String uid,
        Disruption.Kind kind,
        String deployment,
        String replicaSet,
        String hash,
        int ready,
        long graceSeconds,
        Instant since) {
    /** A ReplicaSet selects by it, and Services and PodDisruptionBudgets do not. */
    public static final String LABEL = "pod-template-hash";

    private static final Pattern FORMAT = Pattern.compile(
            "uid=([^,]+),for=(drain|size),deployment=([^,]+),replicaSet=([^,]+),hash=([^,]+),ready=(\\d{1,9}),grace=(\\d{1,18}),since=([^,]+)");

    /** For a disruption that is a surge. Empty if the pod's Deployment has gone since. */
    public static Optional<SurgeMark> begin(ClusterView view, Disruption disruption, Duration grace, Instant now) {
        Pod pod = disruption.pod();
        return SurgeRules.deploymentOf(view, pod).map(deployment -> {
            long serving = Stream.concat(
                            view.podsOf(deployment.ref().id()).stream(), SurgeRules.surging(view, deployment).stream())
                    .filter(Pod::serves)
                    .map(Pod::uid)
                    .distinct()
                    .count();
            return new SurgeMark(
                    pod.uid(),
                    disruption.kind(),
                    deployment.ref().key().name(),
                    requireNonNull(pod.owner()).key().name(),
                    pod.labels().getOrDefault(LABEL, ""),
                    (int) Math.min(serving, deployment.replicas()),
                    grace.toSeconds(),
                    now.truncatedTo(ChronoUnit.SECONDS));
        });
    }

    /** Empty also for an annotation that somebody has garbled. */
    public static Optional<SurgeMark> of(Pod pod) {
        Matcher parts = FORMAT.matcher(pod.annotations().getOrDefault(Pod.SURGE, ""));
        try {
            return pod.surging() && parts.matches()
                    ? Optional.of(new SurgeMark(
                            parts.group(1),
                            parts.group(2).equals("drain") ? Disruption.Kind.DRAIN : Disruption.Kind.RECREATE,
                            parts.group(3),
                            parts.group(4),
                            parts.group(5),
                            Integer.parseInt(parts.group(6)),
                            Long.parseLong(parts.group(7)),
                            Instant.parse(parts.group(8))))
                    : Optional.empty();
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return "uid=" + uid + ",for=" + (kind == Disruption.Kind.DRAIN ? "drain" : "size") + ",deployment=" + deployment
                + ",replicaSet=" + replicaSet + ",hash=" + hash + ",ready=" + ready + ",grace=" + graceSeconds
                + ",since=" + since;
    }
}
