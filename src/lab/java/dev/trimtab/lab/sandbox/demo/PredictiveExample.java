package dev.trimtab.lab.sandbox.demo;

import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Resources;
import dev.trimtab.lab.sandbox.kubelet.Behaviour;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Kubernetes' HPA controller gives {@code shop} its replicas before the rush, because of the forecast. */
final class PredictiveExample implements Example {
    private static final String HPA = "ihpa-shop";
    private static final String TWIN = "ake.ihpa.forecasted_kubernetes_cpu_usage_total";
    private static final int MIN_REPLICAS = 2;
    private static final long TARGET_MILLICORES = 100;

    /** The rush takes 8 replicas. A forecast is never exact, so one fewer passes. */
    private static final int ENOUGH_REPLICAS = 7;

    private final ExampleContext stage;
    private final DailyLoad load = DailyLoad.withRushSoonAfter(Instant.now());
    private final PrometheusStandIn prometheus;

    PredictiveExample(ExampleContext stage) {
        this.stage = stage;
        this.prometheus = new PrometheusStandIn(stage.sandbox().vertx(), stage.namespace(), load);
    }

    @Override
    public List<String> flags() {
        return List.of("--prometheus-url=" + prometheus.address());
    }

    @Override
    public String play() {
        Informer<SeenPod> pods = stage.watch(Kind.POD, SeenPod::of);
        stage.say("shop has a week of history, and its daily rush begins in " + Durations.format(untilRush()));
        stage.applyExample();
        followTheHistory();
        long ready = stage.await(
                "shop to be ready for the rush", () -> SeenPod.serving(pods), count -> count >= ENOUGH_REPLICAS);
        Duration lead = untilRush();
        long used = usedMillicores();

        ExampleContext.require(lead.isPositive(), "the replicas came after the rush had begun");
        ExampleContext.require(
                used > 0 && used <= MIN_REPLICAS * TARGET_MILLICORES, "the real load of " + used + "m is not low");
        ExampleContext.require(
                stage.get("HorizontalPodAutoscaler", HPA)
                                .at("/spec/minReplicas")
                                .asInt()
                        == MIN_REPLICAS,
                "the forecast reached the HPA through minReplicas, not as an external metric");
        ExampleContext.require(
                lastScaledBy().equals(List.of("kube-controller-manager")), "shop was scaled by " + lastScaledBy());
        stage.await(
                "the HPA's Event that names " + TWIN,
                () -> stage.hasEvent("HorizontalPodAutoscaler", HPA, "SuccessfulRescale", TWIN));
        return "Kubernetes' HPA controller took shop from " + MIN_REPLICAS + " replicas to " + ready
                + " on the forecast, " + Durations.format(lead) + " before the rush and at a real load of " + used
                + "m";
    }

    private Duration untilRush() {
        return Duration.between(Instant.now(), load.rush());
    }

    /** So that the rush does come, for whoever stays to watch. */
    private void followTheHistory() {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().name("shop-load").factory());
        stage.sandbox().onClose(timer::shutdownNow);
        var _ = timer.schedule(
                () -> stage.say("shop's rush begins"), untilRush().toMillis(), TimeUnit.MILLISECONDS);
        var _ = timer.scheduleWithFixedDelay(
                () -> stage.kube()
                        .annotate(
                                "Deployment",
                                stage.namespace() + "/shop",
                                Behaviour.PREFIX + "total-cpu",
                                Math.round(1000 * load.coresAt(Instant.now())) + "m"),
                0,
                10,
                TimeUnit.SECONDS);
    }

    private long usedMillicores() {
        return stage.kube().list("PodMetrics", stage.namespace()).stream()
                .map(pod -> Fields.resources(pod.at("/containers/0/usage")))
                .reduce(Resources.NONE, Resources::plus)
                .cpuMillis();
    }

    /** The programs that the API server records as the writers of {@code spec.replicas}. */
    private List<String> lastScaledBy() {
        return stage.get("Deployment", "shop")
                .at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.at("/fieldsV1/f:spec").has("f:replicas"))
                .map(entry -> entry.path("manager").asText())
                .toList();
    }
}
