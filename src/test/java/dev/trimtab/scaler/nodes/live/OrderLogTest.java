package dev.trimtab.scaler.nodes.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import dev.trimtab.scaler.nodes.group.Instance;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.group.StoredOrder;
import dev.trimtab.testing.MockApiServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OrderLogTest {
    private static final StoredOrder FIRST = new StoredOrder("pool", 4, Instant.EPOCH);
    private static final StoredOrder SECOND = new StoredOrder("pool", 7, Instant.EPOCH.plusSeconds(60));
    private static final ChangeResult REFUSED = ChangeResult.refused("Quota", "the quota is used up");

    @AutoClose
    final MockApiServer server = new MockApiServer();

    private final OrderLog log = newLog();
    private volatile JsonNode stored = Json.object();

    @BeforeEach
    void keepWhatIsWritten() {
        server.answer(call -> {
            if (!call.method().equals("GET")) {
                stored = call.body();
            }
            return MockApiServer.json(stored);
        });
    }

    @Test
    void anOrderThatComesToNothingLeavesTheOneBeforeItOnRecord() {
        place(FIRST, REFUSED);
        assertThat(inherited()).isEmpty();

        place(FIRST, new ChangeResult.Done());
        place(SECOND, REFUSED);
        place(SECOND, new ChangeResult.Withheld("it does not lead"));
        assertThat(inherited()).containsExactly(FIRST);
    }

    @Test
    void anOrderThatIsAcceptedInPartIsKeptAtTheSizeThatItReached() {
        place(SECOND, new ChangeResult.Partial(5, REFUSED));

        assertThat(inherited()).containsExactly(new StoredOrder("pool", 5, SECOND.placed()));
    }

    private void place(StoredOrder order, ChangeResult result) {
        assertThat(log.intend(order).done()).isTrue();
        log.close(order, result);
    }

    private List<StoredOrder> inherited() {
        return newLog().read(Instant.EPOCH.plusSeconds(120));
    }

    private OrderLog newLog() {
        return new OrderLog(
                server.api(), new Writes(server.api(), Authority.ALWAYS, new RateLimit(50, 100)), "kube-system");
    }

    @Test
    void anOrderWhoseNodesHaveComeIsNotWaitedForAgain() {
        place(FIRST, new ChangeResult.Done());
        log.forgetFulfilled(List.of(withMembers(3)));
        assertThat(inherited()).containsExactly(FIRST);

        log.forgetFulfilled(List.of(withMembers(4)));

        assertThat(inherited())
                .as("only its time is kept, for the cool-down")
                .containsExactly(new StoredOrder("pool", 0, FIRST.placed()));
    }

    private static NodeGroup withMembers(int count) {
        Map<String, Instance> members = IntStream.range(0, count)
                .mapToObj(n -> "n" + n)
                .collect(Collectors.toMap(name -> name, name -> Instance.of(name, Instance.State.RUNNING)));
        return NodeGroup.of("pool", 0, 9, 4).withInstances(List.copyOf(members.values()), members);
    }
}
