package dev.trimtab.nodes.provider.xelon;

import static java.util.Objects.requireNonNull;

import dev.trimtab.actuation.Outcome;
import dev.trimtab.model.Failure;
import dev.trimtab.nodes.group.ChangeResult;
import dev.trimtab.nodes.group.Instance;
import dev.trimtab.nodes.provider.Bounds;
import dev.trimtab.nodes.provider.PoolBounds;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Reads and changes one pool. One thread calls it, apart from {@link #state} and {@link #queue}, so each change
 * starts from a fresh read that nothing of ours has overtaken.
 */
final class PoolKeeper {
    private static final Logger LOG = Logger.getLogger(PoolKeeper.class);

    private final PoolBounds bounds;
    private final XelonApi api;
    private final OrderBook book;
    private final XelonTiming timing;
    private final InstantSource clock;
    private final AtomicReference<PoolState> state = new AtomicReference<>(PoolState.UNREAD);

    /** What the book holds; null until we lead and have read it. */
    private @Nullable Orders saved;

    PoolKeeper(PoolBounds bounds, XelonApi api, OrderBook book, XelonTiming timing, InstantSource clock) {
        this.bounds = bounds;
        this.api = api;
        this.book = book;
        this.timing = timing;
        this.clock = clock;
    }

    PoolState state() {
        return requireNonNull(state.get());
    }

    /** Counts additions from now on, although {@link #grow} has yet to run for them. */
    void queue(int additions) {
        state.updateAndGet(now -> now.queuing(additions));
    }

    /** Returns why the pool could not be read, if it could not. */
    Optional<String> poll() {
        try {
            if (saved == null && book.refusal().isEmpty()) {
                Orders loaded = book.load(bounds.id(), in(timing.doubtful()));
                saved = loaded;
                order(_ -> loaded);
            }
            Instant asked = clock.instant();
            Pool pool = api.pool(bounds.id());
            state.updateAndGet(now -> new PoolState(pool, now.orders().after(pool, asked), now.queued(), null));
            tidyBook();
            return Optional.empty();
        } catch (Failure e) {
            String problem = String.valueOf(e.getMessage());
            state.updateAndGet(now -> new PoolState(now.pool(), now.orders(), now.queued(), problem));
            return Optional.of(problem);
        }
    }

    /** Sends additions that were queued, one after the other, up to the first that is not accepted. */
    ChangeResult grow(int from, int by) {
        Optional<ChangeResult> obstacle = prepare()
                .or(() -> moved(from))
                .or(() -> Bounds.check(from, from + by, bounds.min(), bounds.max()))
                .or(() -> record(state().orders().adding(by, in(timing.doubtful()))));
        if (obstacle.isPresent()) {
            queue(-by);
            return obstacle.get();
        }
        state.updateAndGet(now ->
                now.withOrders(now.orders().adding(by, in(timing.doubtful()))).queuing(-by));
        for (int unsent = by; unsent > 0; unsent--) {
            ChangeResult result = addOne(unsent);
            if (!(result instanceof ChangeResult.Done)) {
                return confirmAddition(result);
            }
        }
        return new ChangeResult.Done();
    }

    ChangeResult delete(Instance instance) {
        Optional<ChangeResult> obstacle = prepare();
        if (obstacle.isPresent()) {
            return obstacle.get();
        }
        Instance.State now = stateOf(instance.id());
        if (now == Instance.State.DELETING) {
            return new ChangeResult.Done();
        }
        if (now != instance.state() || now == Instance.State.UNKNOWN) {
            return ChangeResult.conflict(
                    "node " + instance.id() + " has changed, or is in a state that we do not know");
        }
        // Additions that have not shown up yet may never do so, and must not pay for a deletion.
        int size = state().ordered() - state().orders().additions().size();
        return Bounds.check(size, size - 1, bounds.min(), bounds.max())
                .or(() -> record(state().orders().deleting(instance.id(), in(timing.doubtful()))))
                .orElseGet(() -> deleteOne(instance.id()));
    }

    /** Xelon has no target to lower: we only stop expecting additions. */
    ChangeResult giveUp(int from, int additions) {
        Optional<ChangeResult> obstacle = prepare().or(() -> moved(from));
        if (obstacle.isPresent()) {
            return obstacle.get();
        }
        if (additions > state().orders().additions().size()) {
            return ChangeResult.conflict("it has fewer than " + additions + " orders without a machine");
        }
        order(orders -> orders.withoutOldest(additions));
        tidyBook();
        return new ChangeResult.Done();
    }

    /** The newest additions are the unsent ones, and this is the first of them. */
    private ChangeResult addOne(int unsent) {
        ChangeResult result = send(() -> api.addNode(bounds.id()));
        order(orders -> {
            Orders earlier = orders.withoutNewest(unsent);
            Instant until = expectedUntil(result);
            return until == null
                    ? earlier
                    : earlier.adding(1, until)
                            .adding(result instanceof ChangeResult.Done ? unsent - 1 : 0, in(timing.doubtful()));
        });
        return result;
    }

    private ChangeResult confirmAddition(ChangeResult answer) {
        int size = state().ordered();
        return confirmed(
                answer,
                () -> answer instanceof ChangeResult.Unknown
                        ? state().orders().additions().isEmpty() && state().ordered() >= size
                        : state().ordered() > size);
    }

    private ChangeResult deleteOne(String id) {
        ChangeResult result = send(() -> api.deleteNode(id));
        order(orders -> orders.deleting(id, expectedUntil(result)));
        return confirmed(
                result,
                () -> Optional.ofNullable(state().pool()).stream()
                        .flatMap(pool -> pool.vms().stream())
                        .noneMatch(vm -> vm.id().equals(id) && vm.state() != Instance.State.DELETING));
    }

    /** A change that a read shows has succeeded, whatever the answer to it was. */
    private ChangeResult confirmed(ChangeResult answer, BooleanSupplier shown) {
        if (answer instanceof ChangeResult.Done || answer instanceof ChangeResult.Withheld) {
            return answer;
        }
        tidyBook();
        return poll().isEmpty() && shown.getAsBoolean() ? new ChangeResult.Done() : answer;
    }

    private ChangeResult send(Supplier<ChangeResult> call) {
        return withheld().orElseGet(call);
    }

    private @Nullable Instant expectedUntil(ChangeResult result) {
        return switch (result) {
            case ChangeResult.Done _ -> in(timing.accepted());
            case ChangeResult.Unknown _ -> in(timing.doubtful());
            case ChangeResult.Refused _, ChangeResult.Withheld _ -> null;
        };
    }

    private Optional<ChangeResult> prepare() {
        return withheld().or(() -> poll().map(problem -> ChangeResult.refused("Unreadable", problem)));
    }

    private Optional<ChangeResult> withheld() {
        return book.refusal().map(ChangeResult.Withheld::new);
    }

    private Optional<ChangeResult> moved(int from) {
        int size = state().ordered();
        return size == from
                ? Optional.empty()
                : Optional.of(ChangeResult.conflict("its size is " + size + " now, not " + from));
    }

    /** A node that is gone is as good as being deleted. */
    private Instance.State stateOf(String id) {
        return state().instances().stream()
                .filter(instance -> instance.id().equals(id))
                .map(Instance::state)
                .findFirst()
                .orElse(Instance.State.DELETING);
    }

    /** Nothing is sent that a new leader could not learn of. */
    private Optional<ChangeResult> record(Orders orders) {
        Outcome outcome = book.save(bounds.id(), orders);
        // Even a failed write may have arrived, and is then corrected after the next read.
        saved = orders;
        if (outcome.done()) {
            return Optional.empty();
        }
        return Optional.of(
                outcome instanceof Outcome.Withheld(String why)
                        ? new ChangeResult.Withheld(why)
                        : ChangeResult.refused(
                                "NotRecorded", "cannot write ConfigMap " + OrderBook.NAME + ": " + outcome.problem()));
    }

    /** A book that is behind only makes a new leader wait, so a failure here holds nothing up. */
    private void tidyBook() {
        Orders orders = state().orders();
        if (saved != null && orders.differFrom(saved)) {
            Outcome outcome = book.save(bounds.id(), orders);
            if (outcome.done() || outcome.failedWith(404)) {
                saved = orders;
            } else {
                LOG.debugf("ConfigMap %s is behind: %s", OrderBook.NAME, outcome.problem());
            }
        }
    }

    private void order(UnaryOperator<Orders> change) {
        state.updateAndGet(now -> now.withOrders(change.apply(now.orders())));
    }

    private Instant in(Duration span) {
        return clock.instant().plus(span);
    }
}
