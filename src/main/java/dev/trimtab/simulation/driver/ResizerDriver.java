package dev.trimtab.simulation.driver;

import static java.util.Objects.requireNonNull;

import dev.trimtab.decision.Decision;
import dev.trimtab.model.Ref;
import dev.trimtab.resizer.Plan;
import dev.trimtab.resizer.Resizer;
import dev.trimtab.resizer.Size;
import dev.trimtab.resizer.Sizing;
import dev.trimtab.simulation.world.World;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Runs the ResizePolicies. A new size changes the pod template, and so begins a rollout. */
record ResizerDriver(World world, List<Sizing> sizings, Resizer resizer) implements Driver {
    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        for (Sizing sizing : sizings) {
            Ref.Id target = sizing.target().id();
            Plan plan = resizer.check(
                    sizing,
                    world.view().workload(target).orElse(null),
                    world.view().nodes().size(),
                    now);
            if (plan.resizes()) {
                Size size = requireNonNull(plan.desired()).stored();
                world.app(target)
                        .orElseThrow()
                        .rollOut(spec -> spec.withContainers(spec.containers().stream()
                                .map(container -> container.name().equals(sizing.container())
                                        ? container.withResources(size.requests(), size.limits())
                                        : container)
                                .toList()));
                resizer.resized(sizing, plan, now);
                world.settle();
            }
            journal.accept(plan.decision());
        }
    }
}
