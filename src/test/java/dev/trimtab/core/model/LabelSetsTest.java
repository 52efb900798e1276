package dev.trimtab.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.PodSpecs;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class LabelSetsTest {
    private static final PodSpec SPEC = PodSpecs.read(Json.object(), "web");

    /** Each edit names one of four pods, and deletes it or gives it one of six label sets. */
    @Property(seed = "3", tries = 100)
    void theIndexFindsWhatAScanWouldAfterAnyEdits(@ForAll @Size(max = 30) List<@IntRange(max = 27) Integer> edits) {
        ClusterView view = new ClusterView();
        for (int edit : edits) {
            Key key = new Key("default", "pod-" + edit % 4);
            int set = edit / 4;
            Map<String, String> labels = Map.of("app", "a" + set % 2, "tier", "t" + set % 3);
            view.pods()
                    .put(
                            key,
                            set == 6
                                    ? null
                                    : new Pod(
                                            key,
                                            "",
                                            Instant.EPOCH,
                                            null,
                                            labels,
                                            Map.of(),
                                            null,
                                            "",
                                            SPEC,
                                            PodStatus.NEW));
        }
        for (String text : List.of("app=a0", "app=a1,tier in (t0,t2)", "tier notin (t1)", "app=none")) {
            Selector selector = Selector.parse(text);
            assertThat(view.podsMatching("default", selector))
                    .containsExactlyInAnyOrderElementsOf(view.pods().all().stream()
                            .filter(pod -> selector.matches(pod.labels()))
                            .toList());
            assertThat(view.podsMatching("other", selector)).isEmpty();
        }
    }
}
