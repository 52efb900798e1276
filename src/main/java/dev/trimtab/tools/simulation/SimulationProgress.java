package dev.trimtab.tools.simulation;

import dev.trimtab.core.model.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** Says now and then how far a run has come. A short run ends before the first line. */
public final class SimulationProgress implements DoubleConsumer {
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

    private final InstantSource clock;
    private final Consumer<String> lines;
    private final Instant began;
    private Instant said;

    public SimulationProgress(InstantSource clock, Consumer<String> lines) {
        this.clock = clock;
        this.lines = lines;
        began = clock.instant();
        said = began;
    }

    @Override
    public synchronized void accept(double share) {
        Instant now = clock.instant();
        if (share < 1 && !now.isBefore(said.plus(BETWEEN_LINES))) {
            said = now;
            long seconds = Math.round((double) Duration.between(began, now).toSeconds() * (1 - share) / share);
            lines.accept("Simulated " + (int) (100 * share) + "%; about "
                    + Durations.format(Duration.ofSeconds(seconds)) + " left");
        }
    }
}
