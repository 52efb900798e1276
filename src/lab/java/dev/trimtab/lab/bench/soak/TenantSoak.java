package dev.trimtab.lab.bench.soak;

import com.google.common.math.Quantiles;
import dev.trimtab.lab.sandbox.ApiProxy;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.TrimtabProgram;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The soak's first part: one controller serves a namespace alone, and then beside one that does its worst. */
public final class TenantSoak {
    /** The JVM's part of the 1Gi that the manifests allow. The native executable would take a little more. */
    private static final int HEAP_MIB = 716;

    private static final double MOST_SLOWDOWN = 2;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int HALF_OF_THE_DISRUPTIONS = 25;

    private final Sandbox sandbox;
    private final SlowPrometheus prometheus;
    private final Neighbour neighbour;
    private final ControllerProcess controller;

    private TenantSoak(Sandbox sandbox) {
        this.sandbox = sandbox;
        prometheus = new SlowPrometheus(sandbox);
        SoakCloud cloud = new SoakCloud(sandbox);
        ApiProxy proxy = new ApiProxy(sandbox);
        neighbour = new Neighbour(sandbox.kube(), proxy);
        controller = new ControllerProcess(
                        sandbox.workspace(),
                        TrimtabProgram.withHeap(HEAP_MIB),
                        proxy.kubeconfig(),
                        Stream.concat(
                                        cloud.flags().stream(),
                                        Stream.of(
                                                "--prometheus-url=" + prometheus.address(),
                                                "--metrics-interval=1s",
                                                "--horizontal-pod-autoscaler-sync-period=1s",
                                                "--horizontal-pod-autoscaler-cpu-initialization-period=1s",
                                                "--horizontal-pod-autoscaler-initial-readiness-delay=1s",
                                                "--recommender-interval=10s",
                                                "--updater-interval=10s"))
                                .toList(),
                        cloud.api().environment())
                .awaitReady();
    }

    /** The rounds are how often the neighbour's reaction is measured, alone and again in company. */
    public static List<Check> run(int rounds, @Nullable Path logs, Consumer<String> progress) {
        try (Sandbox sandbox = Sandbox.start(new SandboxOptions().withoutHpaController())) {
            TenantSoak soak = new TenantSoak(sandbox);
            try {
                return soak.play(rounds, progress);
            } finally {
                Optional.ofNullable(logs)
                        .ifPresent(directory -> Replicas.copyLog(soak.controller, directory.resolve("tenant.log")));
            }
        }
    }

    private List<Check> play(int rounds, Consumer<String> progress) {
        progress.accept("one namespace is alone");
        medianReaction(WARM_UP_ROUNDS, () -> {});
        double alone = medianReaction(rounds, () -> {});
        progress.accept("another does its worst");
        HostileNamespace hostile = new HostileNamespace(sandbox.kube());
        hostile.doItsWorst();
        Patience.within(Patience.LIMIT, () -> neighbour.evictionsIn(HostileNamespace.NAME) >= HALF_OF_THE_DISRUPTIONS);
        progress.accept("the first is measured beside it");
        long trainedBefore = decisions("Trained");
        double beside = medianReaction(rounds, hostile::keepBusy);
        long trained = decisions("Trained") - trainedBefore;
        boolean resized = neighbour.isResized();
        boolean forecast = neighbour.isForecast();
        controller.process().requireAlive();
        return List.of(
                hostility(trained),
                Check.of(
                        "reaction",
                        beside <= MOST_SLOWDOWN * alone,
                        String.format(
                                Locale.ROOT,
                                "from sample to /scale took %.0f ms alone and %.0f ms beside it (%.2f times), as medians of %d",
                                alone,
                                beside,
                                beside / alone,
                                rounds)),
                Check.of(
                        "resizes",
                        resized && neighbour.evictions() > 0,
                        "the neighbour had " + neighbour.evictions() + " evictions, and "
                                + (resized ? "all" : "not all") + " of its pods got their size"),
                Check.of(
                        "forecast",
                        forecast,
                        "the neighbour's new IHPA was " + (forecast ? "" : "not ")
                                + "read and trained within a minute"),
                Check.of(
                        "alive",
                        controller.get("/q/health/live").status() == 200,
                        "with a heap of at most " + HEAP_MIB + " MiB"));
    }

    /** A tenant that was refused or did nothing proves nothing. */
    private Check hostility(long trained) {
        int evicted = neighbour.evictionsIn(HostileNamespace.NAME);
        long refused = decisions("Unreadable");
        return Check.of(
                "hostile",
                refused == 0 && trained > 0 && prometheus.hung() > 0 && evicted == HALF_OF_THE_DISRUPTIONS,
                refused + " of its objects were past a limit, " + prometheus.hung() + " of its queries hung, and "
                        + evicted + " of its pods were evicted for good; " + trained + " of its fits ended meanwhile");
    }

    private long decisions(String reason) {
        return Math.round(controller.metric("trimtab_decisions_total", "reason=\"" + reason + "\""));
    }

    private double medianReaction(int rounds, Runnable beforeEach) {
        List<Double> milliseconds = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            beforeEach.run();
            milliseconds.add(neighbour.reaction().toNanos() / 1e6);
        }
        return Quantiles.median().compute(milliseconds);
    }
}
