package dev.trimtab.scaler.predictive.source.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.PodUsage;
import dev.trimtab.core.model.Usage;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.source.Subject;
import dev.trimtab.scaler.predictive.source.Subjects;
import dev.trimtab.testing.MockApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EmbeddedSourceTest {
    private static final Instant START = Instant.parse("2026-03-10T09:00:00Z");
    private static final Subject CPU = Subjects.of(Subjects.CPU_50);

    @AutoClose
    private final MockApiServer server = new MockApiServer();

    private final ClusterView view =
            Views.of(Stream.of("a", "b", "c").map("""
            ---
            kind: Pod
            metadata: {namespace: shop, name: %s, ownerReferences: [{kind: Deployment, name: web, controller: true}]}
            status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}
            """::formatted).collect(Collectors.joining()));
    private final EmbeddedSource source = source();

    @Test
    void stepsAreMeansAndMissingSamplesAreNeverZeros() {
        poll(0, 100, 100, 100);
        poll(60, 300, 300);
        poll(300, 900);
        poll(600, 200, 200, 200);

        assertThat(source.history(CPU, START, START).values())
                .containsExactly(new double[] {0.6, Double.NaN, 0.6}, within(1e-9));
        assertThat(Knowledge.steps(source.recent(CPU, START)).end()).isEqualTo(START.plusSeconds(600));
    }

    @Test
    void whatIsSavedIsThereForTheNextLeader() {
        JsonNode saved = saved();
        server.answer(_ -> MockApiServer.json(saved));

        assertThat(saved.at("/data/format").asText()).isEqualTo("1");
        assertThat(source().history(CPU, START, START).values()).containsExactly(0.75);
    }

    @Test
    void aNewerFormatOrSomebodyElsesConfigMapIsNeverOverwritten() {
        String saved = saved().toString();
        for (String stored : List.of(
                saved.replace("\"format\":\"1\"", "\"format\":\"2\""),
                saved.replace("\"uid\":\"owner\"", "\"uid\":\"other\""))) {
            server.answer(_ -> MockApiServer.json(stored));
            assertThatThrownBy(() -> source.save(CPU, START)).isInstanceOf(QueryFailure.class);
        }
        assertThat(server.calls()).extracting(MockApiServer.Call::method).doesNotContain("PATCH");
    }

    private JsonNode saved() {
        server.answer(call ->
                call.method().equals("POST") ? MockApiServer.json(call.body()) : MockApiServer.status(404, "none"));
        poll(0, 250, 250, 250);
        source.save(CPU, START);
        return server.calls().getLast().body();
    }

    private EmbeddedSource source() {
        return new EmbeddedSource(
                server.api(),
                view,
                new Writes(server.api(), Authority.ALWAYS, new RateLimit(100, 100)),
                Duration.ofSeconds(15));
    }

    private void poll(int second, long... millicores) {
        Instant time = START.plusSeconds(second);
        Map<Key, PodUsage> samples = new HashMap<>();
        for (int i = 0; i < millicores.length; i++) {
            Key pod = new Key("shop", "abc".substring(i, i + 1));
            samples.put(
                    pod,
                    new PodUsage(
                            pod,
                            time,
                            Duration.ofSeconds(15),
                            List.of(new PodUsage.ContainerUsage("main", millicores[i], 1))));
        }
        source.record(new Usage(time, samples, null), Map.of(CPU, Duration.ofDays(1)));
    }
}
