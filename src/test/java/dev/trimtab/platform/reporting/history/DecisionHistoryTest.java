package dev.trimtab.platform.reporting.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.testing.MockApiServer;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DecisionHistoryTest {
    private static final Instant START = Instant.parse("2026-01-01T09:00:00Z");

    private final ClusterView view = new ClusterView();
    private final DecisionHistory history = new DecisionHistory(view);
    private final Random random = new Random(1);

    private static Decision rescale(String namespace, Instant time, String message) {
        return Decision.of(
                        time,
                        Scaler.HORIZONTAL,
                        Kind.HPA.ref(new Key(namespace, "web"), ""),
                        Action.SCALE_UP,
                        CommonReason.RUNNING,
                        message)
                .with("cpu", "98%");
    }

    private static Decision hold(Instant time, Reason reason) {
        return Decision.hold(time, Scaler.HORIZONTAL, Kind.HPA.ref(new Key("shop", "web"), ""), reason, "");
    }

    private static List<DecisionJson> all(DecisionHistory of, String namespace) {
        return of.find(
                new DecisionHistory.Search(namespace::equals, Instant.MIN, Instant.MAX, _ -> true, _ -> true, 10_000));
    }

    private String noise() {
        byte[] bytes = new byte[450];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    @Test
    void aNoisyNamespaceStaysWithinTheBoundsAndPushesOutNoOther() {
        Map<Integer, List<DecisionBlock>> shelves = new HashMap<>();
        for (int period = 0; period < 50; period++) {
            Instant now = START.plus(DecisionHistory.PERIOD.multipliedBy(period));
            for (int each = 0; each < 500; each++) {
                history.record(rescale("noisy", now.plusMillis(each), noise()));
            }
            for (int each = 0; each < 20; each++) {
                history.record(rescale("shop", now.plusMillis(each), "New size: " + each));
            }
            history.close(now);
            shelves.putAll(history.takeUnsaved().shelves());
        }
        assertThat(all(history, "shop")).hasSize(1_000);
        assertThat(all(history, "noisy").getLast().instant()).isAfter(START);
        assertThat(history.dropped()).isPositive();
        assertThat(shelves.values())
                .hasSize(DecisionArchive.SHELVES)
                .allMatch(shelf -> shelf.stream().mapToInt(DecisionBlock::size).sum() <= DecisionArchive.SHELF_BYTES);
    }

    @Test
    void theNextLeaderHasTheFactsAndWritesNothingForAnswersThatStayTheSame() {
        history.record(rescale("shop", START, "New size: 6"));
        history.record(hold(START.plusSeconds(1), CommonReason.WAITING));
        DecisionHistory.Unsaved stored = history.takeUnsaved();
        DecisionHistory next = new DecisionHistory(view);
        next.awaitStored();
        next.record(hold(START.plusSeconds(60), CommonReason.WAITING));
        next.restore(stored.shelves(), stored.recent());
        next.close(START.plusSeconds(80));
        assertThat(next.takeUnsaved()).isEqualTo(new DecisionHistory.Unsaved(Map.of(), Optional.empty()));
        assertThat(all(next, "shop").getLast().facts()).containsEntry("cpu", "98%");
        next.record(hold(START.plusSeconds(90), CommonReason.PAUSED));
        assertThat(next.takeUnsaved().recent()).isPresent();
    }

    @Test
    void ofPodsThatAreAlikeAFewAreKeptButEveryEviction() {
        for (Action action : List.of(Action.SCALE_UP, Action.EVICT)) {
            IntStream.range(0, 50)
                    .forEach(n -> history.record(Decision.of(
                            START,
                            Scaler.NODES,
                            Kind.POD.ref(new Key("shop", "p" + n), ""),
                            action,
                            CommonReason.RUNNING,
                            "")));
        }
        assertThat(all(history, "shop").stream()
                        .collect(Collectors.groupingBy(DecisionJson::action, Collectors.counting())))
                .isEqualTo(Map.of("scale-up", 3L, "evict", 50L));
    }

    @Test
    void aDamagedBlockOrLineCostsOnlyItself() {
        DecisionBlock.Lane lane = new DecisionBlock.Lane("shop", true);
        String good =
                Json.tree(DecisionJson.of(0, rescale("shop", START, "kept"))).toString();
        DecisionBlock mixed = DecisionBlock.of(lane, START, START, List.of("{", "{}", "null", good));
        history.restore(
                Map.of(
                        0,
                        List.of(
                                DecisionBlock.read(mixed.name(0), mixed.base64())
                                        .orElseThrow(),
                                DecisionBlock.read(mixed.name(1), "AAAA").orElseThrow())),
                Optional.empty());
        assertThat(all(history, "shop")).extracting(DecisionJson::message).containsExactly("kept");
        assertThat(DecisionBlock.read("name", "AAAA")).isEmpty();
    }

    @Test
    void whatCannotBeReadIsNeverOverwritten() {
        for (MockResponse answer :
                List.of(MockApiServer.status(500, "down"), MockApiServer.json("{\"data\": {\"format\": \"2\"}}"))) {
            try (MockApiServer server = new MockApiServer()) {
                List<String> methods = new CopyOnWriteArrayList<>();
                server.answer(call -> {
                    methods.add(call.method());
                    return answer;
                });
                history.record(rescale("shop", START, "New size: 6"));
                new DecisionStore(
                                history,
                                server.api(),
                                new Writes(server.api(), Authority.ALWAYS, new RateLimit(50, 100)),
                                "kube-system",
                                InstantSource.fixed(START))
                        .run();
                assertThat(methods).containsOnly("GET");
            }
        }
    }
}
