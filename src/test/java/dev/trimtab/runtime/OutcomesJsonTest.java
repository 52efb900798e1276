package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.coordination.Attempt;
import dev.trimtab.core.coordination.Disruption;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Expectation;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.Setback;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutcomesJsonTest {
    @Test
    void whatIsStoredIsReadBackWhole() {
        Ref web = new Ref("apps/v1", "Deployment", new Key("shop", "web"), "uid");
        Expectation expected = new Expectation(
                new Attempt(Attempt.Kind.ORDER, web.id(), "a b"),
                web,
                "a \"node\"",
                "c",
                List.of("1", ""),
                Instant.ofEpochMilli(1500),
                Instant.ofEpochSecond(60));
        Outcomes.Saved saved = new Outcomes.Saved(
                List.of(expected),
                List.of(new Setback(expected, "none came", 2, List.of("c", "d"), Instant.ofEpochSecond(900))));

        assertThat(OutcomesJson.read(
                        Json.documents(OutcomesJson.write(saved).toString()).getFirst()))
                .isEqualTo(saved);
    }

    @Test
    void chargesAreReadBackWhole() {
        Ref web = new Ref("apps/v1", "Deployment", new Key("shop", "web"), "uid");
        Ref pod = Kind.POD.ref(new Key("shop", "web-1"), "p");
        List<Disruptions.Charge> charges = List.of(
                new Disruptions.Charge(
                        pod, web, web, Disruption.Kind.DRAIN, Instant.ofEpochMilli(1500), Instant.ofEpochSecond(600)),
                new Disruptions.Charge(
                        pod, null, null, Disruption.Kind.RESTART, Instant.EPOCH, Instant.ofEpochSecond(600)));

        assertThat(ChargesJson.read(Json.parse(ChargesJson.write(charges).toString())))
                .isEqualTo(charges);
    }

    @Test
    void aNamespaceWithManyEntriesPushesOutNoneOfTheOthers() {
        Ref quiet = Kind.POD.ref(new Key("quiet", "a"), "");
        List<Ref> all = Stream.concat(
                        Stream.of(quiet),
                        IntStream.range(0, 5_000).mapToObj(n -> Kind.POD.ref(new Key("noisy", "p" + n), "")))
                .toList();

        assertThat(OutcomeStore.latest(all, Function.identity())).hasSize(400).contains(quiet, all.getLast());
    }
}
