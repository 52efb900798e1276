package dev.trimtab.scaler.horizontal.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class HorizontalPropertiesTest {
    @Property(seed = "5", tries = 100)
    void noStepLeavesTheBoundsOrGoesFurtherFromThePeriodsStartThanTheRate(
            @ForAll @Size(40) List<@IntRange(max = 6000) Integer> demand,
            @ForAll @IntRange(min = 1, max = 5) int min,
            @ForAll @IntRange(min = 1, max = 6) int step,
            @ForAll @IntRange(min = 1, max = 4) int passesPerPeriod) {
        String rules = "{stabilizationWindowSeconds: 0, policies: [{type: Pods, value: " + step + ", periodSeconds: "
                + 15 * passesPerPeriod + "}]}";
        Rig rig = new Rig(
                min,
                "minReplicas: " + min + ", maxReplicas: 40, metrics: [" + Rig.QUEUE + "], behavior: {scaleUp: " + rules
                        + ", scaleDown: " + rules + "}");
        List<Integer> replicas =
                demand.stream().map(value -> rig.total(value).pass()).toList();
        assertThat(replicas).allMatch(count -> count >= min && count <= 40);
        for (int i = passesPerPeriod; i < replicas.size(); i++) {
            int direction = Integer.signum(replicas.get(i) - replicas.get(i - 1));
            assertThat(direction * (replicas.get(i) - replicas.get(i - passesPerPeriod)))
                    .isLessThanOrEqualTo(step);
        }
    }

    @Property(seed = "6", tries = 100)
    void nothingShrinksBelowARecommendationInTheWindow(
            @ForAll @Size(40) List<@IntRange(max = 2000) Integer> demand, @ForAll boolean behavior) {
        Rig rig = new Rig(10, "maxReplicas: 40, metrics: [" + Rig.QUEUE + "]" + (behavior ? ", behavior: {}" : ""));
        List<Integer> proposals = new ArrayList<>(List.of(10));
        for (int value : demand) {
            int before = rig.replicas;
            proposals.add(rig.total(value).proposed());
            int highest = Collections.max(proposals.subList(Math.max(0, proposals.size() - 20), proposals.size()));
            assertThat(rig.replicas).isGreaterThanOrEqualTo(Math.min(before, highest));
        }
    }

    @Property(seed = "7", tries = 200)
    void losingASampleNeverShrinksFurtherThanHavingIt(
            @ForAll @Size(min = 2, max = 12) List<@IntRange(max = 200) Integer> usage,
            @ForAll @IntRange(min = 10, max = 150) int target) {
        String spec = "maxReplicas: 99, metrics: [" + Rig.cpu(target)
                + "], behavior: {scaleDown: {stabilizationWindowSeconds: 0}}";
        long[] all = usage.stream().mapToLong(Integer::longValue).toArray();
        int informed = new Rig(all.length, spec).pods(all).pass();
        all[0] = -1;
        assertThat(new Rig(all.length, spec).pods(all).pass()).isGreaterThanOrEqualTo(Math.min(informed, all.length));
    }
}
