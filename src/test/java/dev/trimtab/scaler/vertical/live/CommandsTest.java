package dev.trimtab.scaler.vertical.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.vertical.updater.Command;
import dev.trimtab.testing.MockApiServer;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
    @ParameterizedTest
    @CsvSource({"404, AwaitingReplacement", "409, WriteRefused"})
    void onlyA404ProvesThatAPodHasGone(int code, String reason) {
        try (MockApiServer server = new MockApiServer()) {
            server.answer(_ -> MockApiServer.status(code, "refused"));
            ClusterView view = Views.of("{kind: Pod, metadata: {namespace: shop, name: a, uid: a}}");
            Pod pod = view.pods().all().getFirst();
            Commands commands = new Commands(
                    new Writes(server.api(), Authority.ALWAYS, new RateLimit(50, 100)), Brakes.RELEASED, view);

            assertThat(commands.carryOut(new Command.Evict(pod, pod.spec(), "it is too small", null), Instant.EPOCH))
                    .isInstanceOfSatisfying(
                            Command.Result.Failed.class,
                            failed -> assertThat(failed.reason().code()).isEqualTo(reason));
        }
    }
}
