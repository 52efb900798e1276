package dev.trimtab.core.attention;

import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The problems that the scalers' current Decisions show. */
final class DecidedProblems {
    /** By reason code, since the scalers' own enums lie below this package. */
    static final Map<String, ProblemKind> BY_REASON = Map.ofEntries(
            Map.entry("FailedGetResourceMetric", ProblemKind.METRIC_FAILING),
            Map.entry("FailedGetContainerResourceMetric", ProblemKind.METRIC_FAILING),
            Map.entry("FailedGetPodsMetric", ProblemKind.METRIC_FAILING),
            Map.entry("FailedGetObjectMetric", ProblemKind.METRIC_FAILING),
            Map.entry("FailedGetExternalMetric", ProblemKind.METRIC_FAILING),
            Map.entry("FailedGetPrometheusMetric", ProblemKind.METRIC_FAILING),
            Map.entry("MetricUnavailable", ProblemKind.METRIC_FAILING),
            Map.entry("TooManyReplicas", ProblemKind.AT_MAXIMUM),
            Map.entry("QuotaExceeded", ProblemKind.QUOTA_IN_THE_WAY),
            Map.entry("CappedByQuota", ProblemKind.QUOTA_IN_THE_WAY),
            Map.entry("Backoff", ProblemKind.GROUP_BACKED_OFF),
            Map.entry("GroupUnhealthy", ProblemKind.GROUP_UNHEALTHY),
            Map.entry("GroupUnreadable", ProblemKind.GROUP_UNHEALTHY),
            Map.entry("ClusterUnhealthy", ProblemKind.CLUSTER_UNHEALTHY),
            Map.entry("NoReadyNodes", ProblemKind.CLUSTER_UNHEALTHY),
            Map.entry("StandingDown", ProblemKind.STANDING_DOWN),
            Map.entry("Waiting", ProblemKind.SCALER_WAITING),
            Map.entry("Unreadable", ProblemKind.UNREADABLE));

    /** These concern a whole scaler, though each of its objects repeats them. */
    private static final Set<ProblemKind> OF_A_SCALER =
            EnumSet.of(ProblemKind.CLUSTER_UNHEALTHY, ProblemKind.STANDING_DOWN, ProblemKind.SCALER_WAITING);

    /** Warnings on these topics tell of something that has happened, and not of something that lasts. */
    private static final Set<String> PAST_TOPICS = Set.of("failure", "drain");

    /** Each pass renews a warning that lasts. */
    private static final Duration RENEWED_WITHIN = Duration.ofMinutes(10);

    private DecidedProblems() {}

    /** Whether a current answer warns of something that is still so. */
    static boolean lasts(Decision answer, Instant now) {
        return answer.notice() == Decision.Notice.WARNING
                && answer.action() == Action.HOLD
                && !PAST_TOPICS.contains(answer.topic())
                && answer.reason() != CommonReason.CA_REPLACED
                && (answer.reason() == CommonReason.UNREADABLE
                        || answer.time().plus(RENEWED_WITHIN).isAfter(now));
    }

    static Stream<Problem> in(List<Decision> answers, ClusterView view, Instant now) {
        List<Problem> all = answers.stream()
                .flatMap(answer -> of(answer, view, now).stream())
                .toList();
        Set<Ref.Id> explained = all.stream()
                .filter(problem -> problem.kind() != ProblemKind.OTHER_WARNING)
                .map(Problem::subject)
                .collect(Collectors.toSet());
        return all.stream()
                .filter(problem ->
                        problem.kind() != ProblemKind.OTHER_WARNING || !explained.contains(problem.subject()));
    }

    /** Empty once its pause is over, or its subject has gone. */
    static Optional<Problem> of(Setback setback, ClusterView view, Instant now) {
        Ref subject = setback.expectation().subject();
        boolean gone = switch (subject.kind()) {
            case "Node" -> view.node(subject.key().name()).isEmpty();
            case "Pod" -> view.pods().get(subject.key()).isEmpty();
            default ->
                WorkloadKind.named(subject.kind()).isPresent()
                        && view.workload(subject.id()).isEmpty();
        };
        Ref.Id about = Attention.aboveItsPod(subject, view);
        return gone || !setback.until().isAfter(now)
                ? Optional.empty()
                : Optional.of(new Problem(
                        ProblemKind.ACTION_FAILED,
                        about,
                        view.workload(about).isPresent() ? about : null,
                        now,
                        "Trimtab " + setback.describe()));
    }

    private static Optional<Problem> of(Decision answer, ClusterView view, Instant now) {
        ProblemKind kind =
                answer.action() == Action.HOLD ? BY_REASON.get(answer.reason().code()) : null;
        if (kind == null
                ? !lasts(answer, now)
                : OF_A_SCALER.contains(kind) && !answer.subject().equals(Decision.wholeScaler(answer.scaler()))) {
            return Optional.empty();
        }
        Ref.Id subject = Attention.aboveItsPod(answer.subject(), view);
        Ref.Id workload = Stream.concat(
                        Stream.of(subject), answer.related().stream().map(Ref::id))
                .filter(id -> view.workload(id).isPresent())
                .findFirst()
                .orElse(null);
        return Optional.of(new Problem(
                Objects.requireNonNullElse(kind, ProblemKind.OTHER_WARNING), subject, workload, now, answer.message()));
    }
}
