package dev.trimtab.tools.simulation.scenario;

import dev.trimtab.core.model.Ref;
import java.time.Duration;
import java.util.OptionalInt;

/** What somebody does to a workload while the scalers run: scaling it by hand, {@code kubectl rollout restart}, or both. */
public record Edit(Duration at, Ref.Id workload, OptionalInt replicas, boolean restart) {
    static Edit read(ScenarioField field, ScenarioObjects objects) {
        field.only("at", "workload", "replicas", "restart");
        ScenarioField replicas = field.at("replicas");
        field.check(replicas.given() || field.at("restart").given(), "needs replicas or restart");
        return new Edit(
                field.at("at").duration(),
                objects.named(field.at("workload")).ref().id(),
                replicas.given()
                        ? OptionalInt.of(replicas.integer(0, ScenarioObjects.MOST_REPLICAS))
                        : OptionalInt.empty(),
                field.at("restart").flag(false));
    }
}
