package dev.trimtab.tools.simulation.driver;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Ref;
import dev.trimtab.scaler.resizer.ResizerScaler;
import dev.trimtab.scaler.resizer.sizing.ResizePlan;
import dev.trimtab.scaler.resizer.sizing.Size;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import dev.trimtab.tools.simulation.world.World;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Runs the ResizePolicies. A new size changes the pod template, and so begins a rollout. */
record ResizerDriver(World world, List<Sizing> sizings, ResizerScaler resizer) implements Driver {
    @Override
    public void step(Instant now, Consumer<Decision> journal) {
        for (Sizing sizing : sizings) {
            Ref.Id target = sizing.target().id();
            ResizePlan plan = resizer.check(
                    sizing,
                    world.view().workload(target).orElse(null),
                    world.view().nodes().size(),
                    now);
            if (plan.resizes()) {
                Size size = requireNonNull(plan.desired()).stored();
                world.app(target)
                        .orElseThrow()
                        .rollOut(spec -> spec.withRunning(spec.running().stream()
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
