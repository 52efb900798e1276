package dev.trimtab.predictive.live.operator;

import dev.trimtab.model.Key;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Keeps one kind's children as they should be. It asks the SDK for no write, since those have one door. */
public abstract class ChildReconciler<P extends HasMetadata> implements Reconciler<P> {
    /** Brings one owner's children up to date, and says when to try again if something is left. */
    @FunctionalInterface
    public interface Work {
        Work NONE = _ -> Optional.empty();

        Optional<Duration> reconcile(Key owner);
    }

    private final SimpleInboundEventSource<P> changes = new SimpleInboundEventSource<>("children");
    private volatile Work work = Work.NONE;

    public void attach(Work newWork) {
        work = newWork;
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
        return work.reconcile(new Key(
                        owner.getMetadata().getNamespace(), owner.getMetadata().getName()))
                .map(control::rescheduleAfter)
                .orElse(control);
    }
}
