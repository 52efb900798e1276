package dev.trimtab.scaler.resizer.live;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Workloads;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.reporting.DecisionLog;
import dev.trimtab.platform.reporting.Gauges;
import dev.trimtab.scaler.resizer.ResizerScaler;
import dev.trimtab.scaler.resizer.sizing.Formula;
import dev.trimtab.scaler.resizer.sizing.ResizePlan;
import dev.trimtab.scaler.resizer.sizing.ResizerReason;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The sidecar's one check: at the start, when the count changes, and at least once a poll period. */
public final class NannyPass implements Pass<Key> {
    private static final Kind DEPLOYMENT = Kind.of(WorkloadKind.DEPLOYMENT);
    private static final int IDLE_PERIODS = 5;

    private final Sizing sizing;
    private final Supplier<Formula> formula;
    private final ClusterSize size;
    private final ApiServer api;
    private final Writes writes;
    private final Duration pollPeriod;
    private final Gauges outcomes;
    private final Map<String, Integer> outcomeCounts = new HashMap<>();

    /** The sidecar has no right to read the pause, and every count that it uses is current. */
    private final ResizerScaler resizer =
            new ResizerScaler(Brakes.RELEASED, new Outcomes(decision -> DecisionLog.write(decision, false)));

    private volatile boolean started;
    private volatile long activeNanos;

    /** The formula is asked for at each check, and may throw {@link Failure}. */
    public NannyPass(
            Sizing sizing,
            Supplier<Formula> formula,
            ClusterSize size,
            ApiServer api,
            Writes writes,
            Duration pollPeriod,
            MeterRegistry metrics) {
        this.sizing = sizing;
        this.formula = formula;
        this.size = size;
        this.api = api;
        this.writes = writes;
        this.pollPeriod = pollPeriod;
        // A counter's name would get the suffix _total, which upstream's lacks.
        this.outcomes = new Gauges(metrics, "addon_resizer_execution_outcome", "Checks since the start, by outcome");
    }

    public void start(Pipelines pipelines) {
        Broadcast<Key> due = new Broadcast<>();
        due.stream()
                .plug(pipelines.debounce(ClusterSize.PACE.atLeastEvery(pollPeriod)))
                .plug(pipelines.passes(Scaler.RESIZER, "nanny").needing(size).atOnce(1, this))
                .subscribe()
                .withSubscriber(pipelines.untilClosed());
        Runnable check = () -> {
            activeNanos = System.nanoTime();
            due.send(sizing.target().key());
        };
        size.onChange(check);
        check.run();
        started = true;
    }

    /** False once checks have stopped. A standby, or one that waits for the API server, gains nothing from a restart. */
    public boolean healthy() {
        Duration idle = Duration.ofNanos(System.nanoTime() - activeNanos).minus(ClusterSize.PACE.idle());
        return !started || size.waitingFor().isPresent() || idle.compareTo(pollPeriod.multipliedBy(IDLE_PERIODS)) <= 0;
    }

    @Override
    public Result run(Key key, Instant now) {
        Decision decision;
        try {
            decision = check(sizing.withFormula(formula.get()), now);
        } catch (Failure e) {
            decision = sizing.hold(
                            now, ResizerReason.FAILED_READ, "Nothing is checked until the next poll: " + e.getMessage())
                    .asWarning();
        }
        outcomes.set(outcomeCounts.merge(outcome(decision), 1, Integer::sum), "outcome", outcome(decision));
        activeNanos = System.nanoTime();
        // A write may only have lost a race, and the next poll can be minutes away.
        return decision.reason() == ResizerReason.FAILED_RESIZE
                ? Result.of(decision).andRetry()
                : Result.of(decision);
    }

    private Decision check(Sizing current, Instant now) {
        if (current.formula().base().isEmpty()) {
            throw new Failure("neither the flags nor a NannyConfiguration give a base size");
        }
        Workload deployment = deployment(current.target().key());
        ResizePlan plan = resizer.check(current, deployment, size.count(), now);
        if (plan.resizes()) {
            WriteResult outcome =
                    ResourcePatch.write(writes, current, requireNonNull(deployment), requireNonNull(plan.desired()));
            if (!outcome.done()) {
                return ResourcePatch.failure(current, outcome, now);
            }
            resizer.resized(current, plan, now);
        }
        return plan.decision();
    }

    /** Upstream's 1.8 may get its Deployment, and 2.x may list it. */
    private @Nullable Workload deployment(Key key) {
        List<JsonNode> found = new ArrayList<>();
        Reply reply = api.get(DEPLOYMENT, key);
        if (reply.ok()) {
            found.add(reply.body());
        } else if (!reply.notFound()
                && !(reply.code() == 403
                        && api.list(Query.named(DEPLOYMENT, key), found::add).ok())) {
            throw new Failure(sizing.target() + " cannot be read: " + reply.problem());
        }
        return found.isEmpty() ? null : Workloads.read(WorkloadKind.DEPLOYMENT, found.getFirst());
    }

    private static String outcome(Decision decision) {
        if (decision.notice() == Decision.Notice.WARNING) {
            return "error";
        }
        if (decision.action() == Action.RESIZE) {
            return "overwrite";
        }
        return decision.nextChange() == null ? "no_change" : "postpone";
    }
}
