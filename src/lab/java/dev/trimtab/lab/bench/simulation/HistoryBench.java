package dev.trimtab.lab.bench.simulation;

import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.history.DecisionHistory;
import dev.trimtab.tools.simulation.Simulation;
import dev.trimtab.tools.simulation.scenario.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Gives a simulated week's Decisions to the real journal and history, and says how much room they take. */
final class HistoryBench {
    /** A simulated step is many of the history's periods, so those are ended by count. */
    private static final int CHANGES_A_PERIOD = 200;

    private final Journal journal = new Journal(Set.of());
    private long changes;
    private long notable;

    String run(Scenario scenario) {
        Simulation simulation = new Simulation(scenario, scenario.variants().getFirst(), journal::record);
        DecisionHistory history = new DecisionHistory(simulation.world().view());
        journal.onChange(decision -> {
            history.record(decision);
            notable += DecisionJson.of(0, decision).notable() ? 1 : 0;
            if (++changes % CHANGES_A_PERIOD == 0) {
                history.close(decision.time());
            }
        });
        Instant end = scenario.time().start().plus(scenario.time().duration());
        while (simulation.now().isBefore(end)) {
            simulation.step();
        }
        return String.format(
                Locale.ROOT,
                "The week had %d changes, of which %d were actions or warnings. The history takes %d KiB. It has %s of actions, and %s of the rest%n",
                changes,
                notable,
                history.size() >> 10,
                reach(history, true, end),
                reach(history, false, end));
    }

    private static String reach(DecisionHistory history, boolean notable, Instant end) {
        List<DecisionJson> kept = history.find(new DecisionHistory.Search(
                "default"::equals,
                Instant.MIN,
                Instant.MAX,
                _ -> true,
                decision -> decision.notable() == notable,
                Integer.MAX_VALUE));
        return kept.isEmpty()
                ? "none"
                : Duration.between(kept.getLast().instant(), end).toHours() + " hours";
    }
}
