package dev.trimtab.tools.simulation.driver;

import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.coordination.Surges;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Pod;
import dev.trimtab.tools.simulation.world.World;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** Ends the surges that drains and VPAs have begun. */
record SurgeDriver(World world, Surges surges) implements Driver, Surges.Api {
    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        surges.advance(this, now).forEach(journal);
    }

    @Override
    public Optional<String> evict(Pod pod, Duration grace) {
        return world.evict(pod);
    }

    @Override
    public Optional<String> restore(Pod pod, SurgeMark mark) {
        world.surge(pod, mark, false);
        return Optional.empty();
    }
}
