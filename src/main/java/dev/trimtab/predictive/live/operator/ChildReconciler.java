package dev.trimtab.predictive.live.operator;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Keeps one kind's children as they should be. It asks the SDK for no write, since those have one door. */
public abstract class ChildReconciler<P extends HasMetadata> implements Reconciler<P> {
    /** Brings one owner's children up to date, and says when to try again if something is left. */
    @FunctionalInterface
    public interface Work {
        Work NONE = _ -> Optional.empty();

        Optional<Duration> reconcile(Key owner);
    }

    private static final Duration IF_NOT_WOKEN = Duration.ofSeconds(5);

    private final SimpleInboundEventSource<P> changes = new SimpleInboundEventSource<>("children");
    private volatile Work work = Work.NONE;

    /** A namespace has one owner reconciled at a time, since the SDK's threads would all serve whoever came first. */
    private final Set<String> busy = new HashSet<>();

    private final SetMultimap<String, Key> waiting = LinkedHashMultimap.create();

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
        Key key =
                new Key(owner.getMetadata().getNamespace(), owner.getMetadata().getName());
        if (!begin(key)) {
            // The one before it in the line wakes it, unless that has been deleted meanwhile.
            return control.rescheduleAfter(IF_NOT_WOKEN);
        }
        try {
            return work.reconcile(key).map(control::rescheduleAfter).orElse(control);
        } finally {
            end(key.namespace()).ifPresent(this::wake);
        }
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
