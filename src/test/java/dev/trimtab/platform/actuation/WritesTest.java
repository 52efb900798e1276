package dev.trimtab.platform.actuation;

import static dev.trimtab.testing.MockApiServer.json;
import static dev.trimtab.testing.MockApiServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.testing.MockApiServer;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WritesTest {
    private static final Pod POD = Views.of("{kind: Pod, metadata: {name: a, namespace: shop, uid: u1}}")
            .pods()
            .all()
            .getFirst();

    private final MockApiServer server = new MockApiServer();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void anObserverSendsNothing() {
        assertThat(writes(Authority.OBSERVER).evict(POD, null)).isInstanceOf(WriteResult.Withheld.class);
        assertThat(server.calls()).isEmpty();
    }

    @Test
    void authorityIsCheckedAgainAfterTheWaitForTheRateLimit() {
        Iterator<Optional<String>> answers =
                List.of(Optional.<String>empty(), Optional.of("lost meanwhile")).iterator();
        assertThat(writes(answers::next).evict(POD, null).problem()).isEqualTo("lost meanwhile");
        assertThat(server.calls()).isEmpty();
    }

    @Test
    void aRefusedEvictionIsSentOnceAndNamesTheBudget() {
        server.answer(_ -> json("""
                {"message": "Cannot evict.", "details": {"causes": [{"message": "Budget web needs 2 pods"}]}}""").setResponseCode(429));
        WriteResult outcome = writes(Authority.ALWAYS).evict(POD, Duration.ofSeconds(5));
        assertThat(outcome.problem()).isEqualTo("Cannot evict. Budget web needs 2 pods");
        assertThat(server.calls()).singleElement().satisfies(call -> {
            assertThat(call.path()).isEqualTo("/api/v1/namespaces/shop/pods/a/eviction");
            assertThat(call.body().at("/deleteOptions/preconditions/uid").asText())
                    .isEqualTo("u1");
        });
    }

    @Test
    void aFailedWriteIsNotRepeated() {
        server.answer(_ -> status(503, "down"));
        assertThat(writes(Authority.ALWAYS)
                        .scale(Kind.of(WorkloadKind.DEPLOYMENT), POD.key(), 3, "9")
                        .failedWith(503))
                .isTrue();
        assertThat(server.calls()).hasSize(1);
    }

    @Test
    void podsAndNodesAreNeverDeleted() {
        assertThatThrownBy(() -> writes(Authority.ALWAYS).delete(Kind.POD, POD.key(), "u1"))
                .hasMessageContaining("does not delete pods");
    }

    @Test
    void aNameCannotReachAnotherPath() {
        assertThatThrownBy(() -> writes(Authority.ALWAYS)
                        .scale(Kind.of(WorkloadKind.DEPLOYMENT), new Key("shop", "../../other/deployments/x"), 0, ""))
                .isInstanceOf(BadInput.class);
        assertThat(Kind.POD.path(new Key("shop", "a?b#c"))).endsWith("/pods/a%3Fb%23c");
    }

    @Test
    void backgroundWritesLeaveHalfTheBurstForScaling() {
        AtomicLong nanos = new AtomicLong();
        RateLimit limit = new RateLimit(10, 10, nanos::get);
        assertThat(Stream.generate(limit::trySpare).limit(20).filter(Duration::isZero))
                .hasSize(5);
        assertThat(Stream.generate(limit::borrow).limit(5)).allMatch(Duration::isZero);
        assertThat(limit.borrow()).isEqualTo(Duration.ofMillis(100));
        nanos.set(Duration.ofSeconds(1).toNanos());
        assertThat(limit.trySpare()).isZero();
    }

    private Writes writes(Authority authority) {
        return new Writes(server.api(), authority, new RateLimit(100, 100));
    }
}
