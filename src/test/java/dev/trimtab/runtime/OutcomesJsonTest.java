package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.cluster.decode.Json;
import dev.trimtab.coordination.Attempt;
import dev.trimtab.coordination.Expectation;
import dev.trimtab.coordination.Outcomes;
import dev.trimtab.coordination.Setback;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import java.time.Instant;
import java.util.List;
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
}
