package dev.trimtab.scaler.resizer.sizing;

import static dev.trimtab.scaler.resizer.sizing.AddOn.amounts;
import static dev.trimtab.scaler.resizer.sizing.AddOn.size;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.resizer.ResizerScaler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ResizerScalerTest {
    private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
    private static final Ref TARGET = new Ref("apps/v1", "Deployment", new Key("default", "addon"), "");
    private static final ResizeRules LINEAR = new ResizeRules.Threshold(0, null);
    private static final ResizeRules EXACT = new ResizeRules.Offsets(0, 0);
    private static final Brakes PAUSED = () -> Optional.of(new Brakes.Brake(CommonReason.PAUSED, "Paused"));

    private ResizerScaler resizer = new ResizerScaler(Brakes.RELEASED, new Outcomes(_ -> {}));

    @Test
    void aWobblingCountCausesOneWriteEvenAcrossARestart() {
        Sizing sizing = sizing("memory: 100Mi", "memory: 10Mi", new ResizeRules.Threshold(0, 16), Duration.ofHours(1));
        Size size = size("memory: 260Mi");
        Map<Integer, String> writes = new LinkedHashMap<>();
        for (int minute = 0; minute <= 180; minute++) {
            if (minute == 17) {
                resizer = new ResizerScaler(Brakes.RELEASED, new Outcomes(_ -> {}));
            }
            Instant now = START.plus(Duration.ofMinutes(minute));
            ResizePlan plan =
                    resizer.check(sizing, AddOn.deployment(size), minute < 30 && minute / 2 % 2 == 1 ? 17 : 15, now);
            if (plan.resizes()) {
                resizer.resized(sizing, plan, now);
                size = plan.desired();
                writes.put(minute, size.toString());
            }
        }
        assertThat(writes).isEqualTo(Map.of(2, "memory 340Mi", 77, "memory 260Mi"));
    }

    @Test
    void theExponentialEstimatorGrowsByHalf() {
        Sizing sizing = sizing("cpu: 0", "cpu: 1", new ResizeRules.Threshold(0, 16), Duration.ZERO);
        assertThat(Stream.of(0, 16, 17, 25, 37, 55, 82, 121, 122)
                        .map(nodes -> check(sizing, "cpu: 1", nodes)
                                .desired()
                                .requests()
                                .orZero("cpu")
                                .units()))
                .containsExactly(16L, 16L, 24L, 36L, 54L, 81L, 121L, 121L, 181L);
    }

    @Test
    void theThresholdAppliesToTheRatioCutToWholePercent() {
        Sizing sizing = sizing("cpu: 1", "", new ResizeRules.Threshold(5, null), Duration.ZERO);
        assertThat(Stream.of("949m", "950m", "1059m", "1060m")
                        .map(cpu -> check(sizing, "cpu: " + cpu, 3).resizes()))
                .containsExactly(true, false, false, true);
    }

    @Test
    void onlyTheOlderLineSizesForNoNodes() {
        assertThat(check(sizing("cpu: 1", "cpu: 1", LINEAR, Duration.ZERO), "cpu: 5", 0)
                        .desired())
                .isEqualTo(size("cpu: 1"));
        assertThat(check(sizing("cpu: 1", "cpu: 1", EXACT, Duration.ZERO), "cpu: 5", 0)
                        .decision()
                        .reason())
                .isEqualTo(ResizerReason.NO_NODES);
    }

    @Test
    void arithmeticIsExactAndKeepsNoState() {
        Sizing sizing = sizing(
                "cpu: 100m, memory: 1.5Gi, ephemeral-storage: 1Gi",
                "cpu: 25m, memory: 1Mi, ephemeral-storage: 1Gi",
                EXACT,
                Duration.ZERO);
        for (int poll = 0; poll < 3; poll++) {
            assertThat(check(sizing, "", 9).desired()).hasToString("cpu 325m, ephemeral-storage 10Gi, memory 1545Mi");
        }
    }

    @Test
    void aShortageOfMemoryDoesNotWaitForTheScaleDownDelay() {
        for (ResizeRules rules : List.of(EXACT, LINEAR)) {
            Sizing sizing = sizing("cpu: 100m, memory: 500Mi", "", rules, Duration.ofHours(1));
            assertThat(check(sizing, "cpu: 500m, memory: 100Mi", 5).resizes()).isTrue();
            Decision excess = check(sizing, "cpu: 500m, memory: 500Mi", 5).decision();
            assertThat(excess.reason()).isEqualTo(ResizerReason.SCALE_DOWN_DELAYED);
            assertThat(excess.nextChange()).isEqualTo(START.plus(Duration.ofHours(1)));
        }
    }

    @Test
    void growthWaitsForItsDelayButAnAbsentEntryDoesNot() {
        Sizing sizing = new Sizing(
                TARGET,
                TARGET,
                "main",
                new Formula(amounts("cpu: 1"), Resources.NONE),
                EXACT,
                "nodes",
                Duration.ofMinutes(1),
                Duration.ZERO);
        assertThat(check(sizing, "cpu: 100m", 5).decision().reason()).isEqualTo(ResizerReason.SCALE_UP_DELAYED);
        assertThat(check(sizing, "", 5).resizes()).isTrue();
    }

    @Test
    void theOlderLineLeavesAnUnmanagedEntryAloneAndSettles() {
        Sizing sizing = sizing("cpu: 100m", "", LINEAR, Duration.ZERO);
        assertThat(check(sizing, "cpu: 50m, memory: 64Mi", 5).desired()).isEqualTo(size("cpu: 100m, memory: 64Mi"));
        assertThat(check(sizing, "cpu: 100m, memory: 64Mi", 5).resizes()).isFalse();
    }

    @Test
    void devicesAndUnmanagedStorageSurviveAWrite() {
        assertThat(check(
                                sizing("cpu: 1", "", EXACT, Duration.ZERO),
                                "cpu: 2, example.com/gpu: 1, ephemeral-storage: 1Gi",
                                5)
                        .desired())
                .isEqualTo(size("cpu: 1, example.com/gpu: 1, ephemeral-storage: 1Gi"));
    }

    @Test
    void underTheBrakesWhatIsShortGrowsAndNothingShrinks() {
        resizer = new ResizerScaler(PAUSED, new Outcomes(_ -> {}));
        Sizing sizing = sizing("cpu: 100m, memory: 500Mi", "", EXACT, Duration.ZERO);
        assertThat(check(sizing, "cpu: 500m, memory: 100Mi", 5).desired()).isEqualTo(size("cpu: 500m, memory: 500Mi"));
        assertThat(check(sizing, "cpu: 500m, memory: 500Mi", 5).decision().reason())
                .isEqualTo(CommonReason.PAUSED);
    }

    @Test
    void ourOwnDeploymentIsKnownByItsNameOrOurPods() {
        OwnDeployment own = new OwnDeployment("default", "addon-5d9c7b6f4-x2k8p");
        assertThat(own.is(TARGET)).isTrue();
        assertThat(Stream.of(new Key("default", "trimtab"), new Key("other", "trimtab"), new Key("default", "add"))
                        .map(key -> own.is(new Ref("apps/v1", "Deployment", key, ""))))
                .containsExactly(true, false, false);
    }

    @Property(seed = "11", tries = 200)
    void whatIsWrittenIsAcceptedAfterTheApiServersRounding(
            @ForAll @IntRange(min = 1, max = 5000) int nodes,
            @ForAll @IntRange(max = 3000) int microCores,
            @ForAll @IntRange(max = 100) int narrow,
            @ForAll @IntRange(max = 100) int wide,
            @ForAll @IntRange(min = 1, max = 20_000) int milliCores,
            @ForAll boolean older) {
        ResizeRules rules = older
                ? new ResizeRules.Threshold(narrow, wide < 2 ? null : wide)
                : new ResizeRules.Offsets(Math.max(narrow, wide), Math.min(narrow, wide));
        Sizing sizing = sizing("cpu: 10m", "cpu: " + microCores + "u", rules, Duration.ZERO);
        ResizePlan first = check(sizing, "cpu: " + milliCores + "m", nodes);
        assertThat(first.resizes()).isEqualTo(!first.desired().stored().equals(first.current()));
        assertThat(resizer.check(sizing, AddOn.deployment(first.desired()), nodes, START)
                        .resizes())
                .isFalse();
    }

    private ResizePlan check(Sizing sizing, String current, int nodes) {
        return resizer.check(sizing, AddOn.deployment(size(current)), nodes, START);
    }

    private static Sizing sizing(String base, String perNode, ResizeRules rules, Duration downDelay) {
        return new Sizing(
                TARGET,
                TARGET,
                "main",
                new Formula(amounts(base), amounts(perNode)),
                rules,
                "nodes",
                Duration.ZERO,
                downDelay);
    }

    @Test
    void aSizeThatIsAlwaysSetBackIsWrittenLessAndLessOften() {
        Sizing sizing = sizing("cpu: 1", "", LINEAR, Duration.ZERO);
        List<Integer> writes = new ArrayList<>();
        for (int minute = 0; minute < 600; minute++) {
            Instant now = START.plus(Duration.ofMinutes(minute));
            ResizePlan plan = resizer.check(sizing, AddOn.deployment(size("cpu: 2")), 3, now);
            if (plan.resizes()) {
                resizer.resized(sizing, plan, now);
                writes.add(minute);
            }
        }
        assertThat(writes)
                .hasSizeBetween(5, 9)
                .filteredOn(minute -> minute > 200)
                .hasSizeLessThan(2);
    }
}
