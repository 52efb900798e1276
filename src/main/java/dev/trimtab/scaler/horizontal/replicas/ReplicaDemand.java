package dev.trimtab.scaler.horizontal.replicas;

import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.scaler.horizontal.spec.HorizontalReason;
import dev.trimtab.scaler.horizontal.spec.Measurement;
import dev.trimtab.scaler.horizontal.spec.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What all of an autoscaler's metrics ask for together: the most that any of them does.
 *
 * @param source what decides, as Events call it
 * @param evidence the deciding metric's reading, as a clause
 */
public record ReplicaDemand(int replicas, String source, String evidence) {
    private static final String SCHEDULES = "the schedules";

    /** The demand, or else why there is none. */
    public sealed interface Result {}

    public record Known(ReplicaDemand demand) implements Result {}

    public record Unknown(String problem) implements Result {}

    private record Failure(HorizontalReason reason, String problem) {}

    /** For an autoscaler without metrics, which asks for nothing beyond the minimum of the moment. */
    public static Result ofSchedules(int minReplicas, StatusBuilder draft) {
        draft.set(
                Status.Type.SCALING_ACTIVE,
                true,
                HorizontalReason.SCHEDULES_ONLY,
                "The replica count comes from " + SCHEDULES);
        return new Known(new ReplicaDemand(minReplicas, SCHEDULES, "it follows only its minimum"));
    }

    /** A metric that fails blocks scale-down, and never scale-up. */
    public static Result measure(List<Metric> metrics, Proposer proposer, StatusBuilder draft) {
        List<Measurement> measured = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        ReplicaDemand most = null;
        for (Metric metric : metrics) {
            String entry = "metrics[" + measured.size() + "]";
            switch (proposer.propose(metric)) {
                case Proposal.Failed(String problem) -> {
                    measured.add(Measurement.FAILED);
                    failures.add(new Failure(HorizontalReason.ofFailed(metric), problem));
                    draft.warn(entry, HorizontalReason.ofFailed(metric), problem, List.of());
                }
                case Proposal.Replicas(int count, Measurement measurement, Instant _) -> {
                    measured.add(measurement);
                    String evidence = evidence(metric, measurement);
                    draft.fact(entry, evidence);
                    most = most == null || count > most.replicas()
                            ? new ReplicaDemand(count, metric.label(), evidence)
                            : most;
                }
            }
        }
        draft.measured(measured);
        if (most == null
                || (!failures.isEmpty() && most.replicas() < proposer.scale().replicas())) {
            Failure first = failures.getFirst();
            draft.set(
                    Status.Type.SCALING_ACTIVE,
                    false,
                    first.reason(),
                    "No replica count could be computed: " + first.problem());
            return new Unknown("invalid metrics (" + failures.size() + " invalid out of " + metrics.size()
                    + "), first error is: " + first.problem());
        }
        draft.fact("proposedReplicas", most.replicas());
        draft.set(
                Status.Type.SCALING_ACTIVE,
                true,
                HorizontalReason.VALID_METRIC_FOUND,
                "The replica count comes from " + most.source());
        return new Known(most);
    }

    private static String evidence(Metric metric, Measurement measured) {
        Target target = metric.goal().orElseThrow();

        return metric.label() + " is " + metric.readable(measured.level()) + " against a target of "
                + metric.readable(target.amount());
    }

    /** The reason that a rescale's Event gives. A step can go beyond what the metrics ask for now. */
    String why(int current, int next) {
        if (next > current && replicas <= current) {
            return source + " was above target a moment ago, and the step for that was held back";
        }
        return replicas > current
                ? source + " above target"
                : source.equals(SCHEDULES) ? "No schedule asks for more" : "All metrics below target";
    }
}
