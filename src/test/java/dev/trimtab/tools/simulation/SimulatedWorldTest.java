package dev.trimtab.tools.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.trimtab.platform.crds.Shipped;
import dev.trimtab.testing.Builders;
import org.junit.jupiter.api.Test;

/** That the world does what Kubernetes would, and that the meter counts it. */
class SimulatedWorldTest {
    private static final String ONE_NODE = """
            duration: 2h
            nodeGroups: [{name: pool, cpu: 8, memory: 16Gi, min: 1, max: 1, price: 0.25}]
            """;

    @Test
    void theTotalsAreThoseOfPlainArithmeticAndLeaveOutTheWarmUp() {
        SimulationResult outcome = Play.coordinated(ONE_NODE
                        + "warmup: 1h\nload: [{workload: web, podMemory: 128Mi, cpu: {base: 1, rushes: [{at: 1h, for: 30m, add: 3}]}}]"
                        + Play.deployment("web", 3, "1"))
                .simulation
                .finish();

        assertThat(outcome.nodeHours()).isEqualTo(2);
        assertThat(outcome.cost()).isEqualTo(0.5);
        assertThat(outcome.replicaHours()).isEqualTo(6);
        assertThat(outcome.underProvisionedHours()).isEqualTo(0.5);
        assertThat(outcome.cpuSlackCoreHours()).isEqualTo(2 * 1.5);
        assertThat(outcome.memorySlackGibHours()).isEqualTo(2 * 3 * 0.125);
    }

    @Test
    void podsWaitForANodeToBootAndThenForTheirOwnStart() {
        Play play = Play.coordinated("""
                duration: 1h
                nodeGroups: [{name: pool, cpu: 4, memory: 16Gi, min: 1, max: 2, bootTime: 5m}]
                load: [{workload: web, startup: 2m}]
                edits: [{at: 10m, workload: web, replicas: 2}]
                """ + Play.deployment("web", 1, "3"));

        assertThat(play.until("17m").ready("web")).isOne();
        assertThat(play.until("18m").ready("web")).isEqualTo(2);
        assertThat(play.simulation.finish().pendingPodHours()).isCloseTo(5 / 60.0, within(0.001));
    }

    @Test
    void aRolloutStaysWithinSurgeAndUnavailability() {
        Play play = Play.coordinated(
                ONE_NODE + "load: [{workload: web, startup: 2m}]\nedits: [{at: 5m, workload: web, restart: true}]"
                        + Play.deployment("web", 8, "100m"));
        play.until("1h", () -> {
            assertThat(play.pods("web")).hasSizeLessThanOrEqualTo(10);
            assertThat(play.ready("web")).isGreaterThanOrEqualTo(6);
        });

        assertThat(play.pods("web"))
                .hasSize(8)
                .allMatch(pod -> pod.ready() && !pod.created().isBefore(play.at("5m")));
    }

    @Test
    void evictionsStayWithinAPodDisruptionBudget() {
        Play play = Play.coordinated(
                ONE_NODE + "load: [{workload: web, startup: 2m, podCpu: 100m}]" + Play.deployment("web", 6, "100m")
                        + Play.vpaAt("web", "Recreate", "500m")
                        + Play.object(
                                "{kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 5, selector: {matchLabels: {app: web}}}}"));
        play.until("2h", () -> assertThat(play.ready("web")).isGreaterThanOrEqualTo(5));

        assertThat(play.simulation.finish().evictions()).isEqualTo(6);
    }

    @Test
    void aResizeInPlaceEvictsNothing() {
        Play play = Play.coordinated(ONE_NODE + "load: [{workload: web, podCpu: 100m}]"
                + Play.deployment("web", 2, "100m") + Play.vpaAt("web", "InPlaceOrRecreate", "500m"));

        assertThat(play.simulation.finish().evictions()).isZero();
        assertThat(play.pods("web")).allMatch(pod -> pod.requests().cpuMillis() == 500);
    }

    @Test
    void aContainerAboveItsLimitIsKilledUntilAVpaRaisesIt() {
        String leak = ONE_NODE + "load: [{workload: web, podCpu: 100m, podMemory: 600Mi}]"
                + Builders.workload(
                        "Deployment", "web", 2, "containers: [{name: main, resources: {limits: {memory: 512Mi}}}]");
        Play helped = Play.coordinated(leak + Play.vpa("web", "Recreate", "")).until("1h");
        int kills = helped.simulation.world().oomKills();

        assertThat(kills).isPositive();
        assertThat(helped.simulation.finish().oomKills()).isEqualTo(kills);
        assertThat(Play.coordinated(leak).simulation.finish().oomKills()).isGreaterThan(40);
    }

    @Test
    void anExternalMetricScalesFromZero() {
        Play play = Play.coordinated(
                ONE_NODE + "load: [{workload: web, metrics: {queue: {base: 0, steps: [{at: 1h, base: 70}]}}}]"
                        + Play.deployment("web", 1, "100m")
                        + Play.object(
                                "{kind: HorizontalScaler, metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 0, maxReplicas: 9, metrics: [{type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: 10}}}]}}"));

        assertThat(play.until("1h").pods("web")).isEmpty();
        assertThat(play.until("2h").pods("web")).hasSize(7);
    }

    @Test
    void theSeedAloneDecidesTheOutcome() {
        String shop = Shipped.file("scenarios/shop.yaml")
                .replace("duration: 3d", "duration: 2h")
                .replace("warmup: 6h", "");
        SimulationResult first = Play.coordinated(shop).simulation.finish();

        assertThat(Play.coordinated(shop).simulation.finish()).isEqualTo(first);
        assertThat(Play.coordinated("seed: 2\n" + shop).simulation.finish()).isNotEqualTo(first);
    }
}
