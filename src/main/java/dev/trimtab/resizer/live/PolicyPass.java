package dev.trimtab.resizer.live;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Workloads;
import dev.trimtab.coordination.Coordination;
import dev.trimtab.decision.CommonReason;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Reason;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.ClusterView;
import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Table;
import dev.trimtab.model.Workload;
import dev.trimtab.model.WorkloadKind;
import dev.trimtab.pipeline.Pass;
import dev.trimtab.reporting.Gauges;
import dev.trimtab.reporting.Journal;
import dev.trimtab.resizer.Formula;
import dev.trimtab.resizer.OwnDeployment;
import dev.trimtab.resizer.Plan;
import dev.trimtab.resizer.Resizer;
import dev.trimtab.resizer.ResizerReason;
import dev.trimtab.resizer.Size;
import dev.trimtab.resizer.Sizing;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One check of one ResizePolicy. */
final class PolicyPass implements Pass<Key> {
    /** No event of the policy's own announces that the brakes are released, or that a nanny has gone. */
    private static final Duration BRAKE_CHECK = Duration.ofSeconds(2);

    private final Informer<Policy> policies;
    private final Table<Policy>.Index<Ref.Id> byTarget;
    private final List<Table<Workload>.Index<String>> nanniesByNamespace;
    private final ClusterView view;
    private final OwnDeployment own;
    private final Resizer resizer;
    private final Writes writes;
    private final Journal journal;
    private final PolicyStatus status;
    private final Gauges current;
    private final Gauges desired;

    /** Each policy's target as our last write left it, until the view has caught up. */
    private final Map<Key, Workload> pending = new ConcurrentHashMap<>();

    PolicyPass(
            Informer<Policy> policies,
            ClusterView view,
            OwnDeployment own,
            Coordination coordination,
            Writes writes,
            Journal journal,
            MeterRegistry metrics) {
        this.policies = policies;
        this.byTarget =
                policies.table().index(policy -> policy.sizing().target().id());
        this.nanniesByNamespace = Policy.TARGETS.stream()
                .map(kind -> view.workloads(kind)
                        .<String>index(workload -> workload.replicas() > 0
                                        && !workload.template()
                                                .spec()
                                                .upstream()
                                                .isEmpty()
                                ? workload.ref().key().namespace()
                                : null))
                .toList();
        this.view = view;
        this.own = own;
        this.resizer = new Resizer(coordination.brakes(), coordination.outcomes());
        this.writes = writes;
        this.journal = journal;
        this.status = new PolicyStatus(writes);
        this.current =
                new Gauges(metrics, "trimtab_resizer_current_request", "The container's request, in cores or bytes");
        this.desired =
                new Gauges(metrics, "trimtab_resizer_desired_request", "What the request should be, in cores or bytes");
    }

    List<Key> targeting(Ref workload) {
        return byTarget.get(workload.id()).stream().map(Policy::key).toList();
    }

    @Override
    public Result run(Key key, Instant now) {
        Optional<Policy> found = policies.get(key);
        if (found.isEmpty()) {
            forget(key);
            return Result.GONE;
        }
        Policy policy = found.get();
        Sizing sizing = policy.sizing();
        int nodes = view.nodes().size();
        Workload workload = workload(policy);
        Plan plan =
                refusal(policy, now).map(Plan::refused).orElseGet(() -> resizer.check(sizing, workload, nodes, now));
        if (plan.resizes()) {
            Outcome outcome =
                    ResourcePatch.write(writes, sizing, requireNonNull(workload), requireNonNull(plan.desired()));
            if (outcome instanceof Outcome.Done(JsonNode object)) {
                resizer.resized(sizing, plan, now);
                pending.put(
                        key,
                        Workloads.read(WorkloadKind.named(workload.ref().kind()).orElseThrow(), object));
            } else if (outcome instanceof Outcome.Failed) {
                plan = new Plan(ResourcePatch.failure(sizing, outcome, now), plan.current(), plan.desired());
            }
        }
        show(current, key, plan.current());
        show(desired, key, plan.desired());
        Reason reason = plan.decision().reason();
        Result result =
                Result.of(plan.decision()).wakeAt(reason instanceof CommonReason ? now.plus(BRAKE_CHECK) : null);
        return status.update(policy, plan, nodes) && reason != ResizerReason.FAILED_RESIZE ? result : result.andRetry();
    }

    private Optional<Decision> refusal(Policy policy, Instant now) {
        Sizing sizing = policy.sizing();
        if (own.is(sizing.target())) {
            return Optional.of(sizing.hold(
                    now, ResizerReason.OWN_DEPLOYMENT, "Trimtab does not resize its own " + sizing.target()));
        }
        Optional<Ref> nanny = nannyOf(sizing);
        if (nanny.isPresent()) {
            return Optional.of(sizing.hold(
                    now,
                    CommonReason.STANDING_DOWN,
                    "Doing nothing: a nanny in " + nanny.get() + " is still running, and sizes " + sizing));
        }
        return byTarget.get(sizing.target().id()).stream()
                .filter(other -> other.sizing().container().equals(sizing.container()))
                .min(Comparator.comparing(Policy::created).thenComparing(Policy::key))
                .filter(first -> !first.key().equals(policy.key()))
                .map(first -> first.sizing().subject())
                .map(first -> sizing.hold(
                                now,
                                ResizerReason.CONFLICTING_POLICY,
                                "Doing nothing: " + first + " came first, and sizes " + sizing)
                        .about(first));
    }

    /** By its template, since its pod is replaced at each resize. Other namespaces have no say over this one. */
    private Optional<Ref> nannyOf(Sizing sizing) {
        return Stream.of(sizing.target().key().namespace(), "kube-system")
                .flatMap(namespace -> nanniesByNamespace.stream().flatMap(index -> index.get(namespace).stream()))
                .filter(workload -> workload.template().spec().upstream().stream()
                        .anyMatch(nanny -> nanny.sizes(
                                sizing.target().id(),
                                sizing.container(),
                                workload.ref().key().namespace())))
                .map(Workload::ref)
                .findFirst();
    }

    private @Nullable Workload workload(Policy policy) {
        Workload seen = view.workload(policy.sizing().target().id()).orElse(null);
        Workload written = pending.get(policy.key());
        if (seen != null
                && written != null
                && written.ref().equals(seen.ref())
                && written.generation() > seen.generation()) {
            return written;
        }
        pending.remove(policy.key());
        return seen;
    }

    private static void show(Gauges gauges, Key policy, @Nullable Size size) {
        for (String resource : Formula.RESOURCES) {
            String[] labels = {"namespace", policy.namespace(), "name", policy.name(), "resource", resource};
            Quantity amount = size == null ? null : size.requests().get(resource);
            if (amount == null) {
                gauges.drop(labels);
            } else {
                gauges.set(amount.value().doubleValue(), labels);
            }
        }
    }

    private void forget(Key key) {
        Ref.Id id = new Ref.Id(Kind.RESIZE_POLICY.kind(), key);
        resizer.forget(id);
        pending.remove(key);
        status.forget(key);
        show(current, key, null);
        show(desired, key, null);
        if (policies.isUnreadable(key)) {
            journal.forget(Scaler.RESIZER, id, "");
        } else {
            journal.forget(id);
        }
    }
}
