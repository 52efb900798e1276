package dev.trimtab.platform.pipeline;

import com.google.common.collect.Lists;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.threads.FairQueue;
import dev.trimtab.platform.threads.Fatal;
import dev.trimtab.platform.threads.Pulse;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.CancellableSubscriber;
import io.smallrye.mutiny.subscription.Subscribers;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * The Mutiny operators of which pipelines are made, and their threads. Every pipeline is one chain:
 *
 * <pre>{@code
 * Pipelines.merge(vpas.keys(), samples)
 *         .plug(pipelines.debounce(Pace.debounced(idle, window)))
 *         .plug(pipelines.passes(Scaler.VERTICAL, "sizing of pods").needing(vpas).perNamespace(4, Key::namespace, pass))
 *         .subscribe().withSubscriber(pipelines.untilClosed());
 * }</pre>
 */
public final class Pipelines implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Pipelines.class);

    /** So many namespaces can use their whole share of a pipeline at once. Further ones take turns with them. */
    private static final int SHARES = 4;

    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(45);

    private final Journal journal;
    private final MeterRegistry metrics;
    private final InstantSource clock;
    private final Ticker ticker;
    private final Executor workers;
    private final Pulse pulse = Pulse.expect("the pipelines' timer", Pulse.SHORT);
    private final List<Cancellable> subscriptions = new CopyOnWriteArrayList<>();

    public Pipelines(Journal journal, MeterRegistry metrics, InstantSource clock) {
        this(
                journal,
                metrics,
                clock,
                new TimerThread(),
                Executors.newCachedThreadPool(
                        Thread.ofPlatform().daemon().name("policy-", 1).factory()));
    }

    Pipelines(Journal journal, MeterRegistry metrics, InstantSource clock, Ticker ticker, Executor workers) {
        this.journal = journal;
        this.metrics = metrics;
        this.clock = clock;
        this.ticker = ticker;
        this.workers = workers;
        beat();
    }

    /** Each item makes its key due. The streams' operators run on informers' threads, and must not block. One that fails is subscribed to again. */
    @SafeVarargs
    public static <K> Multi<K> merge(Multi<K>... triggers) {
        List<Multi<K>> lasting = new ArrayList<>();
        for (Multi<K> keys : triggers) {
            lasting.add(keys.onFailure()
                    .invoke(Fatal::ifError)
                    .onFailure()
                    .invoke(failure -> LOG.error("A trigger failed, and is subscribed to again", failure))
                    .onFailure()
                    .retry()
                    .withBackOff(Duration.ofMillis(250), Duration.ofMinutes(1))
                    .indefinitely());
        }
        return Broadcast.merged(lasting);
    }

    public <K> Function<Multi<K>, Multi<Due<K>>> debounce(Pace pace) {
        return KeyedDebounce.operator(pace, ticker);
    }

    /** The name tells a scaler's pipelines apart in messages, such as {@code updater}. */
    public Passes passes(Scaler scaler, String name) {
        return new Passes(this, scaler, name, Optional::empty, USUAL_PATIENCE);
    }

    /** The end of a chain. */
    public <K> CancellableSubscriber<K> untilClosed() {
        CancellableSubscriber<K> end = Subscribers.from(
                Context.empty(),
                _ -> {},
                failure -> Fatal.ifError(new InternalError("a pipeline has ended", failure)),
                () -> {},
                subscription -> subscription.request(Long.MAX_VALUE));
        subscriptions.add(end);
        return end;
    }

    /** Threads for work that outlasts a pass, such as a drain. */
    public Executor workers() {
        return workers;
    }

    /** Starts no further pass. Those under way finish. */
    @Override
    public void close() {
        subscriptions.forEach(Cancellable::cancel);
        pulse.close();
    }

    private void beat() {
        pulse.beat();
        ticker.after(Duration.ofSeconds(5), this::beat);
    }

    /** How one pipeline's passes are run. */
    public record Passes(Pipelines pipelines, Scaler scaler, String name, Source sources, Duration patience) {
        /** No pass runs while one of these waits; the keys stay due, and the scaler says what it waits for. */
        public Passes needing(Source... more) {
            return new Passes(pipelines, scaler, name, Source.all(Lists.asList(sources, more)), patience);
        }

        /** How long a pass may go without a sign of life before it counts as stuck. */
        public Passes stuckAfter(Duration silence) {
            return new Passes(pipelines, scaler, name, sources, silence);
        }

        public <K> Function<Multi<Due<K>>, Multi<K>> atOnce(int keys, Pass<K> pass) {
            return fanOut(new FairQueue<>(keys, keys), _ -> "", pass);
        }

        /** For keys that belong to tenants: namespaces take turns, and each has so many passes running at most. */
        public <K> Function<Multi<Due<K>>, Multi<K>> perNamespace(
                int keys, Function<K, String> namespaceOf, Pass<K> pass) {
            return fanOut(new FairQueue<>(keys, SHARES * keys), namespaceOf, pass);
        }

        private <K> Function<Multi<Due<K>>, Multi<K>> fanOut(
                FairQueue<Due<K>> queue, Function<K, String> namespaceOf, Pass<K> pass) {
            PassRunner<K> runner = new PassRunner<>(this, pass, pipelines.journal, pipelines.metrics, pipelines.clock);
            return due -> new FairFanOut<>(runner, queue, namespaceOf, pipelines.ticker).apply(due, pipelines.workers);
        }
    }
}
