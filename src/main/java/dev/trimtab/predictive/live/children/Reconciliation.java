package dev.trimtab.predictive.live.children;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Patch;
import dev.trimtab.actuation.Writes;
import dev.trimtab.api.predictive.FittingJobStatus;
import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.decision.Action;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.predictive.PredictiveReason;
import dev.trimtab.predictive.Training;
import dev.trimtab.predictive.live.objects.Ihpa;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Statuses;
import dev.trimtab.predictive.live.objects.Trainings;
import dev.trimtab.reporting.Journal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The work behind the three reconcilers. A duration says when to try again, because something is left to do. */
public final class Reconciliation {
    private static final String TOPIC = "children";
    private static final Duration AFTER_A_PROBLEM = Duration.ofSeconds(10);

    private final Orders orders;
    private final Children children;
    private final Writes writes;
    private final Statuses statuses;
    private final Journal journal;
    private final InstantSource clock;

    public Reconciliation(
            Orders orders, Children children, Writes writes, Statuses statuses, Journal journal, InstantSource clock) {
        this.orders = orders;
        this.children = children;
        this.writes = writes;
        this.statuses = statuses;
        this.journal = journal;
        this.clock = clock;
    }

    public static Optional<Duration> retry(StatusCondition reconciled) {
        return reconciled.status().equals("True") ? Optional.empty() : Optional.of(AFTER_A_PROBLEM);
    }

    /** Returns the IHPA's {@code Reconciled} condition. */
    public StatusCondition ihpa(Ihpa ihpa, Steering steering) {
        IhpaChildren wanted = new IhpaChildren(ihpa, orders.clusterUid());
        if (!wanted.ids().equals(ihpa.annotatedIds())) {
            ObjectNode patch = Json.object();
            patch.putObject("metadata")
                    .put("uid", ihpa.header().ref().uid())
                    .putObject("annotations")
                    .put(Ihpa.IDS, wanted.ids());
            var _ = writes.background().patch(Kinds.IHPA, ihpa.header().key(), Patch.merge(patch));
        }
        return reconcile(ihpa.header().ref(), wanted.all(steering), List.of(Kinds.FITTING_JOB, Kinds.ESTIMATOR));
    }

    public Optional<Duration> fittingJob(Key key) {
        return orders.fittingJobs()
                .get(key)
                .filter(job -> !job.header().deleting())
                .flatMap(job -> {
                    StatusCondition reconciled =
                            reconcile(job.header().ref(), new FittingChildren(job).all(), List.of());
                    Training training = job.training();
                    FittingJobStatus status = new FittingJobStatus(
                            training.builtIn() ? "built-in" : training.image(),
                            training.cron(),
                            job.imageRefused()
                                    ? List.of(reconciled, Trainings.refusal(key.namespace()))
                                    : List.of(reconciled));
                    return statuses.write(Kinds.FITTING_JOB, job.header().ref(), job.status(), status, clock.instant())
                            ? retry(reconciled)
                            : Optional.of(AFTER_A_PROBLEM);
                });
    }

    public Optional<Duration> estimator(Key key) {
        return orders.estimators()
                .get(key)
                .filter(estimator -> !estimator.header().deleting())
                .flatMap(estimator -> {
                    Ref owner = estimator.header().ref();
                    return retry(reconcile(
                            owner,
                            List.of(Child.of(Kind.CONFIG_MAP, estimator.twin().results(), owner)),
                            List.of()));
                });
    }

    private StatusCondition reconcile(Ref owner, List<Child> wanted, List<Kind> pruned) {
        List<String> changes = new ArrayList<>();
        List<Children.Problem> problems = new ArrayList<>();
        wanted.forEach(child -> children.apply(owner, child, changes::add).ifPresent(problems::add));
        for (Kind kind : pruned) {
            Set<Key> kept = wanted.stream()
                    .filter(child -> child.kind().equals(kind))
                    .map(Child::key)
                    .collect(Collectors.toSet());
            problems.addAll(children.prune(owner, kind, kept, changes::add));
        }
        if (!problems.isEmpty()) {
            Children.Problem first = problems.getFirst();
            journal.record(Decision.hold(clock.instant(), Scaler.PREDICTIVE, owner, first.reason(), first.message())
                    .onTopic(TOPIC)
                    .asWarning());
            return StatusCondition.of("Reconciled", false, first.reason().code(), first.message());
        }
        if (changes.isEmpty() || !owner.kind().equals(Kinds.IHPA.kind())) {
            journal.forget(Scaler.PREDICTIVE, owner.id(), TOPIC);
        } else {
            journal.record(Decision.of(
                            clock.instant(),
                            Scaler.PREDICTIVE,
                            owner,
                            Action.RECONCILE,
                            PredictiveReason.RECONCILED,
                            "Trimtab " + String.join(", ", changes))
                    .onTopic(TOPIC));
        }
        return StatusCondition.of(
                "Reconciled", true, PredictiveReason.RECONCILED.code(), "The generated objects are up to date");
    }
}
