package dev.trimtab.lab.bench.soak;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.SandboxOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What {@code trimtab bench soak} does. Processes are killed for two thirds of the time. In the last third one leader
 * lives on under the other faults, and its heap is sampled. Then the load ends, and the cluster must settle.
 */
public final class Soak {
    private static final Duration LONGEST_PACE = Duration.ofSeconds(40);
    private static final Duration LEAST_REST = Duration.ofSeconds(15);
    private static final int MOST_HEAP_SAMPLES = 15;
    private static final Duration BETWEEN_HEAP_SAMPLES = Duration.ofSeconds(20);

    /** A new leader's heap grows while it loads classes and fills its caches, which in less time looks like a leak. */
    static final Duration SHORTEST_FOR_HEAP = Duration.ofMinutes(6);

    private static final Duration SETTLED_FOR = Duration.ofSeconds(5);

    private final Sandbox sandbox;
    private final Duration duration;
    private final Duration pace;
    private final Consumer<String> progress;
    private final Shop shop;
    private final Annex annex;
    private final SoakCloud cloud;
    private final Witness witness;
    private final Replicas replicas;
    private final Faults faults;
    private final LiveHeap heap;
    private final Instant began;
    private volatile boolean calm;
    private volatile boolean over;

    /** The details say more about the faults, and are no check. */
    public record Result(List<Check> checks, String details) {}

    private Soak(Sandbox sandbox, Duration duration, Consumer<String> progress) {
        this.sandbox = sandbox;
        this.duration = duration;
        this.progress = progress;
        pace = Collections.min(List.of(LONGEST_PACE, duration.dividedBy(15)));
        cloud = new SoakCloud(sandbox);
        shop = new Shop(sandbox.kube());
        shop.install();
        annex = new Annex(sandbox);
        ApiProxy proxy = new ApiProxy(sandbox);
        witness = new Witness(sandbox, proxy);
        shop.rush();
        replicas = new Replicas(sandbox, proxy.kubeconfig(), cloud, annex.flags());
        faults = new Faults(
                sandbox, replicas, proxy, cloud.api(), () -> witness.draining() || cloud.changing(), pace, this::say);
        heap = new LiveHeap(sandbox.workspace());
        began = Instant.now();
    }

    /**
     * Takes longer than asked where that is too short for each fault to be played once.
     *
     * @param logs a directory for the replicas' logs, if they are to be kept
     */
    public static Result run(Duration duration, long seed, @Nullable Path logs, Consumer<String> progress) {
        try (Sandbox sandbox = Sandbox.start(new SandboxOptions().withoutHpaController())) {
            Soak soak = new Soak(sandbox, duration, progress);
            try {
                return soak.play(new SplittableRandom(seed));
            } catch (CompletionException e) {
                throw e.getCause() instanceof Failure failure ? failure : e;
            } finally {
                soak.calm = true;
                soak.over = true;
                Optional.ofNullable(logs).ifPresent(soak.replicas::copyLogs);
            }
        }
    }

    private Result play(SplittableRandom random) {
        CompletableFuture<Void> supervisor = aside("supervisor", this::supervise);
        Patience.within(
                Patience.LIMIT,
                () -> replicas.consolidations() > 0 && !witness.checkpoints().isEmpty());
        Instant lastKill = Instant.now().plus(duration.multipliedBy(2).dividedBy(3));
        List<Consumer<SplittableRandom>> loads = List.of(draw -> {
            Patience.insist(shop.draw(draw));
            rest(pace, () -> calm);
        });
        CompletableFuture<Void> disturbances = CompletableFuture.allOf(
                lane("load", loads, 0, random.split()),
                lane("api faults", faults.ofApiServer(), faults.ofApiServer().size(), random.split()),
                // Any five of them include one that a read meets.
                lane("provider faults", faults.ofProvider(), 5, random.split()));
        deal(
                faults.ofProcesses(),
                faults.ofProcesses().size(),
                random.split(),
                () -> Instant.now().isAfter(lastKill));
        sampleHeap();
        calm = true;
        disturbances.join();
        settle();
        int settledAt = witness.actions();
        rest(Comparators.max(pace.multipliedBy(2), LEAST_REST), () -> false);
        int lateActions = witness.actions() - settledAt;
        over = true;
        supervisor.join();
        return new Result(SoakChecks.of(evidence(lateActions)), faults.details());
    }

    private void supervise() {
        while (!over) {
            replicas.replenish();
            cloud.noteSize();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
        }
    }

    private CompletableFuture<Void> lane(
            String name, List<Consumer<SplittableRandom>> deck, int atLeast, SplittableRandom random) {
        return aside(name, () -> deal(deck, atLeast, random, () -> calm));
    }

    /** Plays the deck in a shuffled order, again and again. */
    private void deal(
            List<Consumer<SplittableRandom>> deck, int atLeast, SplittableRandom random, BooleanSupplier enough) {
        List<Consumer<SplittableRandom>> hand = new ArrayList<>();
        for (int played = 0; !over && (played < atLeast || !enough.getAsBoolean()); played++) {
            if (hand.isEmpty()) {
                hand.addAll(deck);
                Collections.shuffle(hand, random);
            }
            rest(pace.multipliedBy(random.nextInt(3, 13)).dividedBy(10), enough);
            hand.removeLast().accept(random);
        }
    }

    private void sampleHeap() {
        replicas.leader();
        say("no process is killed from now on");
        Duration stretch = duration.dividedBy(3);
        if (!followsHeap()) {
            Uninterruptibles.sleepUninterruptibly(stretch);
            return;
        }
        long count = Math.min(stretch.dividedBy(BETWEEN_HEAP_SAMPLES), MOST_HEAP_SAMPLES);
        Instant start = Instant.now();
        for (int i = 1; i <= count; i++) {
            Uninterruptibles.sleepUninterruptibly(Duration.between(
                    Instant.now(), start.plus(stretch.multipliedBy(i).dividedBy(count))));
            heap.sample(replicas.leader().process());
        }
    }

    private boolean followsHeap() {
        return duration.compareTo(SHORTEST_FOR_HEAP) >= 0;
    }

    private void settle() {
        say("faults and load end");
        Patience.insist(shop::lull);
        Patience.within(
                Patience.LIMIT,
                () -> !Patience.within(
                        SETTLED_FOR,
                        () -> !unsettled().isEmpty() || !witness.markedNodes().isEmpty()));
    }

    private List<String> unsettled() {
        List<String> unsettled = new ArrayList<>(witness.unsettled());
        unsettled.addAll(annex.unsettled());
        if (cloud.size() != SoakCloud.MIN || cloud.changing()) {
            unsettled.add("the pools have " + cloud.size() + " machines");
        }
        return unsettled;
    }

    private Evidence evidence(int lateActions) {
        sandbox.plane().requireAlive();
        return new Evidence(
                witness.pods(),
                cloud.evidence(),
                witness.moves(replicas.consolidations()),
                witness.checkpoints(),
                witness.markedNodes(),
                unsettled(),
                lateActions,
                replicas.crashes(),
                faults.counts(),
                followsHeap() ? heap.samples() : null,
                Instant.now());
    }

    private void say(String sentence) {
        progress.accept(String.format(
                "%7s  %d nodes  %s", Durations.format(Duration.between(began, Instant.now())), cloud.size(), sentence));
    }

    private static void rest(Duration length, BooleanSupplier enough) {
        Patience.within(length, enough);
    }

    private static CompletableFuture<Void> aside(String name, Runnable work) {
        return CompletableFuture.runAsync(work, Thread.ofPlatform().daemon().name(name)::start);
    }
}
