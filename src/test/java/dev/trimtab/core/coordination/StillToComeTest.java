package dev.trimtab.core.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.decode.Views;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StillToComeTest {
    @ParameterizedTest
    @CsvSource({"2,2,6", "4,2,4", "4,5,3", "9,9,0", "1,1,6"})
    void podsThatHaveComeSinceTheForecastAreNotExpectedAgain(int replicas, int pods, int stillExpected) {
        ClusterView view =
                Views.of("{kind: Deployment, metadata: {namespace: n, name: web}, spec: {replicas: " + replicas + "}}");
        Workload web = view.workloads(WorkloadKind.DEPLOYMENT).all().getFirst();
        IntStream.range(0, pods)
                .mapToObj(i -> web.newPod("web-" + i, Instant.EPOCH))
                .forEach(pod -> view.pods().put(pod.key(), pod));
        ExpectedPods six = new ExpectedPods(
                web.ref(),
                ExpectedPods.Cause.FORECAST,
                web.newPod("next", Instant.EPOCH),
                6,
                Instant.MAX,
                new ExpectedPods.Baseline(web.ref().id(), 2));

        assertThat(six.stillToCome(view).count()).isEqualTo(stillExpected);
    }
}
