package dev.trimtab.scaler.nodes.provider.xelon;

import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.Bounds;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Reads and changes one pool. One thread calls it, apart from {@link #state}, so each change starts from a fresh read
 * that nothing of ours has overtaken.
 */
final class PoolKeeper {
    private final String id;
    private final XelonApi api;
    private final Authority authority;
    private final XelonTiming timing;
    private final InstantSource clock;
    private volatile PoolState state = PoolState.UNREAD;

    PoolKeeper(String id, XelonApi api, Authority authority, XelonTiming timing, InstantSource clock) {
        this.id = id;
        this.api = api;
        this.authority = authority;
        this.timing = timing;
        this.clock = clock;
    }

    PoolState state() {
        return state;
    }

    /** Returns why the pool could not be read, if it could not. */
    Optional<String> poll() {
        try {
            Instant asked = clock.instant();
            XelonPool pool = api.pool(id);
            state = new PoolState(pool, state.orders().after(pool, asked), null);
        } catch (Failure e) {
            state = new PoolState(state.pool(), state.orders(), e.getMessage());
        }
        return Optional.ofNullable(state.problem());
    }

    /** Sends the additions one after the other, up to the first that is not accepted. */
    ChangeResult grow(NodeGroup group, int by) {
        Optional<ChangeResult> obstacle = prepare()
                .or(() -> moved(group))
                .or(() -> Bounds.check(group.target(), group.target() + by, group.min(), group.max()));
        if (obstacle.isPresent()) {
            return obstacle.get();
        }
        for (int sent = 1; sent <= by; sent++) {
            ChangeResult answer = send(UnconfirmedChanges::adding, () -> api.addNode(id));
            int size = group.target() + sent;
            if (!(answer instanceof ChangeResult.Done) && !shows(answer, () -> state.size() >= size)) {
                return sent == 1 || answer instanceof ChangeResult.Unknown
                        ? answer
                        : new ChangeResult.Partial(size - 1, answer);
            }
        }
        return new ChangeResult.Done();
    }

    ChangeResult delete(NodeGroup group, Instance instance) {
        Optional<ChangeResult> obstacle = prepare();
        if (obstacle.isPresent()) {
            return obstacle.get();
        }
        String node = instance.id();
        if (state.reported(node) == Instance.State.DELETING
                || state.orders().deletions().containsKey(node)) {
            return new ChangeResult.Done();
        }
        if (state.reported(node) != instance.state() || instance.state() == Instance.State.UNKNOWN) {
            return ChangeResult.conflict("node " + node + " has changed, or is in a state that we do not know");
        }
        // Additions that have not shown up yet may never do so, and must not pay for a deletion.
        return Bounds.check(state.size(), state.size() - 1, group.min(), group.max())
                .orElseGet(() -> {
                    ChangeResult answer =
                            send((orders, until) -> orders.deleting(node, until), () -> api.deleteNode(node));
                    return answer instanceof ChangeResult.Done
                                    || shows(answer, () -> state.reported(node) == Instance.State.DELETING)
                            ? new ChangeResult.Done()
                            : answer;
                });
    }

    /** Xelon has no target to lower: we only stop expecting additions. */
    ChangeResult giveUp(NodeGroup group, int additions) {
        return prepare().or(() -> moved(group)).orElseGet(() -> {
            if (additions > state.orders().additions().size()) {
                return ChangeResult.conflict("it has fewer than " + additions + " orders without a machine");
            }
            state = state.withOrders(state.orders().withoutOldest(additions));
            return new ChangeResult.Done();
        });
    }

    /** Counts a change while it is being sent, and afterwards for as long as its answer warrants. */
    private ChangeResult send(
            BiFunction<UnconfirmedChanges, Instant, UnconfirmedChanges> order, Supplier<ChangeResult> call) {
        return withheld().orElseGet(() -> {
            PoolState before = state;
            state = before.withOrders(order.apply(before.orders(), in(timing.doubtful())));
            ChangeResult answer = call.get();
            state = switch (answer) {
                case ChangeResult.Done _ -> before.withOrders(order.apply(before.orders(), in(timing.accepted())));
                case ChangeResult.Unknown _ -> before.withOrders(order.apply(before.orders(), in(timing.doubtful())));
                default -> before;
            };
            return answer;
        });
    }

    /** A change that a read shows has succeeded, whatever the answer to it was. */
    private boolean shows(ChangeResult answer, BooleanSupplier effect) {
        return !(answer instanceof ChangeResult.Withheld) && poll().isEmpty() && effect.getAsBoolean();
    }

    private Optional<ChangeResult> prepare() {
        return withheld().or(() -> poll().map(problem -> ChangeResult.refused("Unreadable", problem)));
    }

    private Optional<ChangeResult> withheld() {
        return authority.refusal().map(ChangeResult.Withheld::new);
    }

    private Optional<ChangeResult> moved(NodeGroup group) {
        return state.target() == group.target()
                ? Optional.empty()
                : Optional.of(ChangeResult.conflict("its size is " + state.target() + " now, not " + group.target()));
    }

    private Instant in(Duration span) {
        return clock.instant().plus(span);
    }
}
