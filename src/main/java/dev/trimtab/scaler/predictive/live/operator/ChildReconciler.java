package dev.trimtab.scaler.predictive.live.operator;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.scaler.predictive.live.GeneratedHpas;
import dev.trimtab.scaler.predictive.live.children.ChildResources;
import dev.trimtab.scaler.predictive.live.children.Children;
import dev.trimtab.scaler.predictive.live.children.Reconciliation;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.live.objects.ForecastStatusWriter;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the children of one kind of owner as they should be. The SDK knows an owner's identity alone, and its spec comes from our own watch. */
public abstract class ChildReconciler<P extends HasMetadata> implements Reconciler<P> {
    /** What the leader gives its reconcilers. {@code reconciled} is told of each IHPA that has been. */
    public record Leader(
            ScalerContext context,
            ForecastRequests requests,
            Children children,
            GeneratedHpas hpas,
            ForecastStatusWriter statuses,
            Consumer<Key> reconciled) {}

    private static final Duration IF_NOT_WOKEN = Duration.ofSeconds(5);
    private static final Duration AFTER_A_PROBLEM = Duration.ofSeconds(10);

    private final SimpleInboundEventSource<P> changes = new SimpleInboundEventSource<>("children");
    private volatile @Nullable Leader leader;

    /** A namespace has one owner reconciled at a time, since the SDK's threads would all serve whoever came first. */
    private final Set<String> busy = new HashSet<>();

    private final SetMultimap<String, Key> waiting = LinkedHashMultimap.create();

    /** Without a leader, nothing is reconciled. */
    public void attach(@Nullable Leader newLeader) {
        leader = newLeader;
    }

    /** Something changed that the owner's children depend on. Before the start it is moot: all are reconciled then. */
    public void wake(Key owner) {
        if (changes.isRunning()) {
            changes.propagateEvent(new ResourceID(owner.name(), owner.namespace()));
        }
    }

    @Override
    public List<EventSource<?, P>> prepareEventSources(EventSourceContext<P> context) {
        return List.of(changes);
    }

    @Override
    public UpdateControl<P> reconcile(P owner, Context<P> context) {
        UpdateControl<P> control = UpdateControl.noUpdate();
        Key key =
                new Key(owner.getMetadata().getNamespace(), owner.getMetadata().getName());
        if (!begin(key)) {
            // The one before it in the line wakes it, unless that has been deleted meanwhile.
            return control.rescheduleAfter(IF_NOT_WOKEN);
        }
        try {
            Leader current = leader;
            return current == null || reconcile(current, key, context)
                    ? control
                    : control.rescheduleAfter(AFTER_A_PROBLEM);
        } finally {
            end(key.namespace()).ifPresent(this::wake);
        }
    }

    /** Returns false if something is left to do. */
    abstract boolean reconcile(Leader leader, Key key, Context<P> context);

    static <R extends HasMetadata, P extends HasMetadata> void reconcile(
            Reconciliation run, Context<P> context, Kind kind, Class<R> type, Supplier<List<R>> desired) {
        try {
            new ChildResources<R, P>(run, kind, type, desired.get()).reconcile(context.getPrimaryResource(), context);
        } catch (BadInput e) {
            run.problem(PredictiveReason.WRITE_FAILED, "Cannot make its " + kind.kind() + ": " + e.getMessage());
        }
    }

    static boolean holds(StatusCondition condition) {
        return condition.status().equals("True");
    }

    private synchronized boolean begin(Key owner) {
        boolean free = busy.add(owner.namespace());
        var _ = free ? waiting.remove(owner.namespace(), owner) : waiting.put(owner.namespace(), owner);
        return free;
    }

    private synchronized Optional<Key> end(String namespace) {
        busy.remove(namespace);
        Optional<Key> next = waiting.get(namespace).stream().findFirst();
        next.ifPresent(owner -> waiting.remove(namespace, owner));
        return next;
    }
}
