package dev.trimtab.pipeline;

import dev.trimtab.cluster.Source;
import dev.trimtab.decision.Scaler;
import dev.trimtab.reporting.Journal;
import dev.trimtab.threads.Pulse;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Builds pipelines, and owns their threads. */
public final class Pipelines implements AutoCloseable {
    /** So many namespaces can use their whole share of a pipeline at once. Further ones take turns with them. */
    private static final int SHARES = 4;

    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(45);

    private final Journal journal;
    private final MeterRegistry metrics;
    private final InstantSource clock;
    private final ExecutorService workers = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("policy-", 1).factory());
    private final ScheduledThreadPoolExecutor timers = new TimerThread();
    private final Pulse pulse = Pulse.expect("the pipelines' timer", Pulse.SHORT);
    private final List<Pipeline<?>> started = new CopyOnWriteArrayList<>();

    public Pipelines(Journal journal, MeterRegistry metrics, InstantSource clock) {
        this.journal = journal;
        this.metrics = metrics;
        this.clock = clock;
        var _ = timers.scheduleWithFixedDelay(pulse::beat, 5, 5, TimeUnit.SECONDS);
    }

    /** The name tells a scaler's pipelines apart in messages, such as {@code updater}. */
    public <K> Builder<K> of(Scaler scaler, String name) {
        return new Builder<>(scaler, name);
    }

    /** Threads for work that outlasts a pass, such as a drain. */
    public Executor workers() {
        return workers;
    }

    /** Starts no further pass. Those under way finish. */
    @Override
    public void close() {
        started.forEach(Pipeline::stop);
        pulse.close();
    }

    public final class Builder<K> {
        private final Scaler scaler;
        private final String name;
        private final List<Multi<? extends K>> triggers = new ArrayList<>();
        private final List<Source> needs = new ArrayList<>();
        private Duration idle = Duration.ZERO;
        private Duration longestWait = Duration.ZERO;
        private Duration longestRest = Duration.ZERO;
        private @Nullable Duration longestIdle;
        private Pipeline.Concurrency<K> concurrency = new Pipeline.Concurrency<>(_ -> "", 1, 1);
        private Duration patience = USUAL_PATIENCE;

        private Builder(Scaler scaler, String name) {
            this.scaler = scaler;
            this.name = name;
        }

        /** Each item makes its key due. The stream's operators run on an informer's thread and must not block. */
        public Builder<K> on(Multi<? extends K> keys) {
            triggers.add(keys);
            return this;
        }

        /** No pass runs while one of these waits; the keys stay due, and the scaler says what it waits for. */
        public Builder<K> needs(List<? extends Source> sources) {
            needs.addAll(sources);
            return this;
        }

        /** Runs a key once its events have paused for {@code newIdle}, but no later than {@code atMost} after the first. */
        public Builder<K> debounce(Duration newIdle, Duration atMost) {
            idle = newIdle;
            longestWait = atMost;
            return this;
        }

        /** After a flood of events, further ones wait seven times as long as its pass took, so that others get the cores. */
        public Builder<K> restAfterFloods(Duration atMost) {
            longestRest = atMost;
            return this;
        }

        /** The longest that a known key goes without a pass. */
        public Builder<K> atLeastEvery(Duration interval) {
            longestIdle = interval;
            return this;
        }

        public Builder<K> concurrency(int keysAtOnce) {
            concurrency = new Pipeline.Concurrency<>(_ -> "", keysAtOnce, keysAtOnce);
            return this;
        }

        /** For keys that belong to tenants: namespaces take turns, and each has so many passes running at most. */
        public Builder<K> concurrencyPerNamespace(int keysAtOnce, Function<K, String> namespaceOf) {
            concurrency = new Pipeline.Concurrency<>(namespaceOf, keysAtOnce, SHARES * keysAtOnce);
            return this;
        }

        /** How long a pass may go without a sign of life before it counts as stuck. */
        public Builder<K> stuckAfter(Duration silence) {
            patience = silence;
            return this;
        }

        public Pipeline<K> start(Pass<K> pass) {
            Timer reaction = Timer.builder("trimtab.reaction")
                    .description("From the event that made a pass due to the end of a pass that acted")
                    .tag("scaler", scaler.label())
                    .serviceLevelObjectives(LongStream.of(10, 50, 100, 250, 500, 1_000, 2_500, 10_000)
                            .mapToObj(Duration::ofMillis)
                            .toArray(Duration[]::new))
                    .register(metrics);
            Passes<K> passes = new Passes<>(scaler, name, Source.all(needs), pass, journal, reaction, patience, clock);
            Pipeline<K> pipeline = new Pipeline<>(
                    passes, new Pipeline.Pace(idle, longestWait, longestRest, longestIdle), concurrency, timers, clock);
            started.add(pipeline);
            pipeline.start(triggers, workers);
            return pipeline;
        }
    }
}
