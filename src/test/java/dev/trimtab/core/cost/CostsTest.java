package dev.trimtab.core.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Usage;
import dev.trimtab.testing.Builders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CostsTest {
    @Test
    void aNodesPriceIsSharedByRequestsAndTheRestIsIdle() {
        ClusterView view = new ClusterView();
        Node node = Builders.newNode("n");
        Pod pod =
                Builders.newPod("web", Builders.requests("cpu: 1, memory: 4Gi")).onNode("n");
        view.pods().put(pod.key(), pod);
        view.usage(new Usage(
                Instant.EPOCH,
                Map.of(pod.key(), Builders.usage(pod.key(), Instant.EPOCH, Duration.ZERO, 500, 2L << 30)),
                null));

        Costs costs = Costs.of(view, List.of(new PricedNode(node, "pool", new Price(8, Price.Source.GROUP))));

        assertThat(costs.byNamespace()).containsExactly(entry("default", new Costs.Cost(2, 1)));
        assertThat(costs.byGroup()).containsExactly(entry("pool", new Costs.Cost(8, 6)));
    }
}
