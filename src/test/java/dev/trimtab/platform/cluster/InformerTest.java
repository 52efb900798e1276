package dev.trimtab.platform.cluster;

import static dev.trimtab.testing.MockApiServer.json;
import static dev.trimtab.testing.MockApiServer.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.MockApiServer;
import io.fabric8.mockwebserver.http.MockResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InformerTest {
    private static final Kind THING = new Kind("example.com/v1", "Thing", "things");

    private final MockApiServer server = new MockApiServer();
    private final Cluster cluster = new Cluster(
            server.api(), new ListWatch.Timing(Duration.ofSeconds(1), Duration.ofMillis(500), Duration.ofMillis(100)));

    @AfterEach
    void stop() {
        cluster.close();
        server.close();
    }

    @Test
    void isNotSyncedUntilTheLastPageHasCome() {
        AtomicBoolean secondPageWorks = new AtomicBoolean();
        server.answer(call -> {
            if (call.path().contains("watch=true")) {
                return json("");
            }
            if (!call.path().contains("continue=next")) {
                return list("next", thing("a", "1"));
            }
            return secondPageWorks.get() ? list("", thing("b", "2")) : status(500, "etcd is busy");
        });
        Informer<Quantity> things = watch();
        await().untilAsserted(() -> assertThat(things.waitingFor())
                .hasValueSatisfying(why -> assertThat(why).contains("etcd is busy")));
        secondPageWorks.set(true);
        await().until(things::synced);
        assertThat(things.all()).hasSize(2);
    }

    @Test
    void anUnreadableObjectStopsNoOtherAndIsServedOnceCorrected() {
        AtomicReference<String> events = new AtomicReference<>("");
        server.answer(call -> call.path().contains("watch=true")
                ? json(events.get())
                : list("", thing("bad", "lots"), thing("good", "1")));
        Informer<Quantity> things = watch();
        await().until(things::synced);
        assertThat(things.table().keys()).containsExactly(key("good"));
        assertThat(things.unreadable())
                .singleElement()
                .satisfies(refusal -> assertThat(refusal.problem()).contains("'lots'"));

        events.set(event("MODIFIED", thing("bad", "2")) + event("DELETED", thing("good", "1")));
        await().untilAsserted(() -> assertThat(things.table().keys()).containsExactly(key("bad")));
        assertThat(things.unreadable()).isEmpty();
    }

    @Test
    void aKindThatIsNotServedIsFoundWhenItsCrdComes() {
        Informer<Quantity> things = watch();
        await().until(things::absent);
        assertThat(things.waitingFor().orElseThrow()).contains("things.example.com", "CRD");
        assertThat(cluster.staleness()).isEmpty();
        server.answer(call -> call.path().contains("watch=true") ? json("") : list("", thing("a", "1")));
        await().until(things::synced);
    }

    @Test
    void after410AndAFailedRelistTheTableIsStaleThenCurrentAgain() {
        server.answer(call -> call.path().contains("watch=true") ? json("") : list("", thing("old", "1")));
        Informer<Quantity> things = watch();
        await().until(things::synced);
        List<Change<Quantity>> changes = new CopyOnWriteArrayList<>();
        things.listen(changes::add);

        server.answer(call -> call.path().contains("watch=true")
                ? json(event("ERROR", Json.object().put("code", 410)))
                : call.path().contains("limit=500") ? status(500, "down") : list(""));
        await().until(() -> cluster.staleness().isPresent());
        assertThat(things.table().keys()).as("a failed list removes nothing").containsExactly(key("old"));

        server.answer(call -> call.path().contains("watch=true") ? json("") : list("", thing("new", "2")));
        await().until(() -> cluster.staleness().isEmpty());
        assertThat(changes)
                .containsExactly(
                        new Change<>(key("new"), null, Quantity.parse("2")),
                        new Change<>(key("old"), Quantity.parse("1"), null));
    }

    @Test
    void aNewListDecodesWhatHasChangedAndNothingElse() {
        List<String> decoded = new CopyOnWriteArrayList<>();
        ObjectNode unversioned = changed(thing("unversioned", "1"), "resourceVersion", "");
        server.answer(call -> call.path().contains("watch=true")
                ? json("")
                : list(
                        "",
                        thing("same", "1"),
                        thing("edited", "1"),
                        thing("replaced", "1"),
                        thing("gone", "1"),
                        thing("bad", "lots"),
                        thing("goneBad", "lots"),
                        unversioned));
        Informer<Quantity> things = cluster.watch(Query.all(THING), object -> {
            decoded.add(Fields.key(object).name());
            return Quantity.parse(object.path("size").asText());
        });
        await().until(things::synced);
        decoded.clear();

        AtomicBoolean expired = new AtomicBoolean();
        server.answer(call -> call.path().contains("watch=true")
                ? json(
                        expired.getAndSet(true)
                                ? ""
                                : event("ERROR", Json.object().put("code", 410)))
                : list(
                        "",
                        thing("same", "1"),
                        changed(thing("edited", "2"), "resourceVersion", "8"),
                        changed(thing("replaced", "3"), "uid", "other"),
                        thing("bad", "lots"),
                        unversioned));
        await().untilAsserted(() -> {
            assertThat(things.all()).map(Quantity::units).containsExactlyInAnyOrder(1L, 2L, 3L, 1L);
            assertThat(things.unreadable())
                    .singleElement()
                    .satisfies(refusal -> assertThat(refusal.problem()).contains("'lots'"));
        });
        assertThat(decoded).containsExactly("edited", "replaced", "unversioned");
    }

    @Test
    void anObjectThatAWatchDeletedIsReadAgainIfAListBringsItBack() {
        AtomicInteger watches = new AtomicInteger();
        server.answer(call -> call.path().contains("watch=true")
                ? json(
                        watches.incrementAndGet() == 1
                                ? event("DELETED", thing("a", "1"))
                                        + event("ERROR", Json.object().put("code", 504))
                                : "")
                : list("", thing("a", "1")));
        Informer<Quantity> things = watch();
        await().until(() -> watches.get() > 1);
        assertThat(things.table().keys()).containsExactly(key("a"));
    }

    @Test
    void aWatchThatGoesSilentIsReportedStale() {
        server.answer(call -> call.path().contains("watch=true")
                ? json("{}").setBodyDelay(Duration.ofMinutes(1))
                : list("", thing("a", "1")));
        Informer<Quantity> things = watch();
        await().until(things::synced);
        await().until(() -> cluster.staleness().isPresent());
        server.answer(call -> call.path().contains("watch=true")
                ? json(event("ADDED", thing("b", "1")))
                : list("", thing("a", "1"), thing("b", "1")));
        await().until(() -> things.all().size() == 2 && cluster.staleness().isEmpty());
    }

    @Test
    void aQuietKindIsCurrentSoonAfterItsWatchWasRefusedOnce() {
        AtomicInteger watches = new AtomicInteger();
        server.answer(call -> {
            if (!call.path().contains("watch=true")) {
                return list("", thing("a", "1"));
            }
            if (watches.incrementAndGet() == 1) {
                return status(429, "storage is (re)initializing");
            }
            return call.path().contains("timeoutSeconds=1&")
                    ? json("")
                    : json("{}").setBodyDelay(Duration.ofMinutes(5));
        });
        try (Cluster patient = new Cluster(
                server.api(),
                new ListWatch.Timing(Duration.ofMinutes(5), Duration.ofMillis(1), Duration.ofMillis(100)))) {
            patient.watch(Query.all(THING), Fields::uid);
            await().until(() -> watches.get() == 3);
            assertThat(patient.staleness()).isEmpty();
        }
    }

    @Test
    void aVersionFromTheFutureIsListedAgainThoughItsWatchIsAcceptedAndSilent() {
        server.answer(call -> call.path().contains("watch=true") ? json("") : list("", thing("lost", "1")));
        Informer<Quantity> things = watch();
        await().until(things::synced);

        server.answer(call -> json(
                call.path().contains("watch=true")
                        ? ""
                        : "{\"metadata\": {\"resourceVersion\": \"3\"}, \"items\": [" + thing("restored", "1") + "]}"));

        await().untilAsserted(() -> assertThat(things.table().keys()).containsExactly(key("restored")));
    }

    @Test
    void aWatchStaysAwayForAsLongAsRetryAfterAsks() {
        List<Instant> watches = new CopyOnWriteArrayList<>();
        server.answer(call -> {
            if (!call.path().contains("watch=true")) {
                return list("");
            }
            watches.add(Instant.now());
            return status(429, "slow down").addHeader("Retry-After", "2");
        });
        watch();

        await().until(() -> watches.size() >= 2);

        assertThat(watches.get(1)).isAfterOrEqualTo(watches.get(0).plusSeconds(2));
    }

    @Test
    void anObjectPastALimitIsRefusedByNameAndStopsNoOther() {
        String nested = "{\"a\":".repeat(5_000) + "1" + "}".repeat(5_000);
        server.answer(call ->
                json(call.path().contains("watch=true") ? "" : """
        {"metadata": {"resourceVersion": "5"}, "items": [{"metadata": {"namespace": "shop", "name": "deep"}, "spec": %s},
        {"metadata": {"namespace": "shop", "name": "large"}, "spec": "%s"}, {"metadata": {"namespace": "shop", "name": "good"}}]}""".formatted(nested, "x".repeat(721 << 10))));
        Informer<String> vpas = cluster.watch(Query.all(Kind.VPA), Fields::uid);

        await().until(vpas::synced);

        assertThat(vpas.table().keys()).containsExactly(key("good"));
        assertThat(vpas.unreadable())
                .map(refusal -> refusal.object().key().name() + ": " + refusal.problem())
                .containsExactlyInAnyOrder(
                        "deep: it is nested more than 64 levels deep",
                        "large: it takes 722 KiB of memory, and the limit for one object is 256 KiB");
    }

    @Test
    void aListThatIsCutOffIsNoList() {
        server.answer(_ -> json("{\"metadata\": {}, \"items\": [" + thing("a", "1") + ", {\"metadata\": {\"na"));
        assertThat(server.api().list(Query.all(THING), _ -> {}).ok()).isFalse();
    }

    @Test
    void aCompressedListIsReadLikeAPlainOne() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream packer = new GZIPOutputStream(packed)) {
            packer.write(("{\"metadata\": {}, \"items\": [" + thing("a", "1") + "]}").getBytes(UTF_8));
        }
        server.answer(_ -> json("").setBody(packed.toByteArray()).addHeader("content-encoding", "gzip"));
        List<JsonNode> items = new ArrayList<>();
        assertThat(server.api().list(Query.all(THING), items::add).ok()).isTrue();
        assertThat(items).containsExactly(thing("a", "1"));
    }

    private Informer<Quantity> watch() {
        return cluster.watch(
                Query.all(THING), object -> Quantity.parse(object.path("size").asText()));
    }

    private static Key key(String name) {
        return new Key("shop", name);
    }

    private static ObjectNode thing(String name, String size) {
        ObjectNode thing = THING.blank(key(name)).put("size", size);
        thing.withObject("/metadata").put("resourceVersion", "7");
        return thing;
    }

    private static ObjectNode changed(ObjectNode thing, String field, String value) {
        thing.withObject("/metadata").put(field, value);
        return thing;
    }

    private static MockResponse list(String next, JsonNode... items) {
        ObjectNode list = Json.object();
        list.putArray("items").addAll(List.of(items));
        list.putObject("metadata").put("resourceVersion", "5").put("continue", next);
        return json(list);
    }

    private static String event(String type, JsonNode object) {
        return Json.object().put("type", type).set("object", object) + "\n";
    }
}
