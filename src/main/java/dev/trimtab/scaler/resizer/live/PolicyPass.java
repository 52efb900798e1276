package dev.trimtab.scaler.resizer.live;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Workloads;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.reporting.Gauges;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.resizer.ResizerScaler;
import dev.trimtab.scaler.resizer.sizing.Formula;
import dev.trimtab.scaler.resizer.sizing.OwnDeployment;
import dev.trimtab.scaler.resizer.sizing.ResizePlan;
import dev.trimtab.scaler.resizer.sizing.ResizerReason;
import dev.trimtab.scaler.resizer.sizing.Size;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import dev.trimtab.scaler.resizer.spec.DeclaredPolicy;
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
public final class PolicyPass implements Pass<Key> {
    /** No event of the policy's own announces that the brakes are released, or that a nanny has gone. */
    private static final Duration BRAKE_CHECK = Duration.ofSeconds(2);

    private final Informer<DeclaredPolicy> policies;
    private final Table<DeclaredPolicy>.Index<Ref.Id> byTarget;
    private final List<Table<Workload>.Index<String>> nanniesByNamespace;
    private final ClusterView view;
    private final OwnDeployment own;
    private final ResizerScaler resizer;
    private final Writes writes;
    private final Journal journal;
    private final PolicyStatus status;
    private final Gauges current;
    private final Gauges desired;

    /** Each policy's target as our last write left it, until the view has caught up. */
    private final Map<Key, Workload> pending = new ConcurrentHashMap<>();

    public PolicyPass(
            Informer<DeclaredPolicy> policies,
            ClusterView view,
            OwnDeployment own,
            Coordination coordination,
            Writes writes,
            Journal journal,
            MeterRegistry metrics) {
        this.policies = policies;
        this.byTarget =
                policies.table().index(policy -> policy.sizing().target().id());
        this.nanniesByNamespace = DeclaredPolicy.TARGETS.stream()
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
        this.resizer = new ResizerScaler(coordination.brakes(), coordination.outcomes());
        this.writes = writes;
        this.journal = journal;
        this.status = new PolicyStatus(writes);
        this.current =
                new Gauges(metrics, "trimtab_resizer_current_request", "The container's request, in cores or bytes");
        this.desired =
                new Gauges(metrics, "trimtab_resizer_desired_request", "What the request should be, in cores or bytes");
    }

    public List<Key> targeting(Ref workload) {
        return byTarget.get(workload.id()).stream().map(DeclaredPolicy::key).toList();
    }

    @Override
    public Result run(Key key, Instant now) {
        Optional<DeclaredPolicy> found = policies.get(key);
        if (found.isEmpty()) {
            forget(key);
            return Result.GONE;
        }
        DeclaredPolicy policy = found.get();
        Sizing sizing = policy.sizing();
        int nodes = view.nodes().size();
        Workload workload = workload(policy);
        ResizePlan plan = refusal(policy, now)
                .map(ResizePlan::refused)
                .orElseGet(() -> resizer.check(sizing, workload, nodes, now));
        if (plan.resizes()) {
            WriteResult outcome =
                    ResourcePatch.write(writes, sizing, requireNonNull(workload), requireNonNull(plan.desired()));
            if (outcome instanceof WriteResult.Done(JsonNode object)) {
                resizer.resized(sizing, plan, now);
                pending.put(
                        key,
                        Workloads.read(WorkloadKind.named(workload.ref().kind()).orElseThrow(), object));
            } else if (outcome instanceof WriteResult.Failed) {
                plan = new ResizePlan(ResourcePatch.failure(sizing, outcome, now), plan.current(), plan.desired());
            }
        }
        show(current, key, plan.current());
        show(desired, key, plan.desired());
        Reason reason = plan.decision().reason();
        Result result =
                Result.of(plan.decision()).wakeAt(reason instanceof CommonReason ? now.plus(BRAKE_CHECK) : null);
        return status.update(policy, plan, nodes) && reason != ResizerReason.FAILED_RESIZE ? result : result.andRetry();
    }

    private Optional<Decision> refusal(DeclaredPolicy policy, Instant now) {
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
                .min(Comparator.comparing(DeclaredPolicy::created).thenComparing(DeclaredPolicy::key))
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

    private @Nullable Workload workload(DeclaredPolicy policy) {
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
