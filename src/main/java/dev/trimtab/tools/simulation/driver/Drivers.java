package dev.trimtab.tools.simulation.driver;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.coordination.SurgeRules;
import dev.trimtab.core.coordination.Surges;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.scheduling.storage.Claim;
import dev.trimtab.scaler.nodes.buffer.Buffers;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.resizer.ResizerScaler;
import dev.trimtab.scaler.vertical.VerticalConfig;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.Scenario.Variant;
import dev.trimtab.tools.simulation.scenario.Settings;
import dev.trimtab.tools.simulation.world.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Wires the scalers of one variant, as {@code runtime} does for the controller. */
public final class Drivers {
    private Drivers() {}

    /** In the order in which they act within a step. */
    public static List<Driver> of(World world, Scenario scenario, Variant variant, Outcomes outcomes) {
        Settings settings = variant.settings();
        Coordination shared =
                new Coordination(new Disruptions(world.view(), settings.maxDisruptions()), Brakes.RELEASED, outcomes);
        Supplier<Coordination> coordination = () -> {
            Coordination own = variant.coordinated()
                    ? shared
                    : new Coordination(new Disruptions(world.view(), Integer.MAX_VALUE), Brakes.RELEASED, outcomes);
            if (settings.surge()) {
                own.provideSurge(new SurgeRules(
                        world.view(),
                        own.replacementSizes(),
                        claim -> world.storage()
                                .claims()
                                .get(claim)
                                .filter(Claim::shared)
                                .isPresent()));
            }
            return own;
        };
        Driver surges = new SurgeDriver(world, new Surges(world.view(), Brakes.RELEASED, outcomes));
        HorizontalDriver horizontal = new HorizontalDriver(world, variant, outcomes, shared.expectations());
        shared.provideReplicaTargets(horizontal);

        List<Driver> drivers = new ArrayList<>();
        if (settings.scalers().contains(Scaler.PREDICTIVE)) {
            for (Ihpa ihpa : variant.objects().ihpas()) {
                drivers.add(new PredictiveDriver(
                                world, ihpa, settings.predictive(), scenario.time(), horizontal, coordination.get())
                        .every(settings.predictive().interval()));
            }
        }
        drivers.add(horizontal.every(settings.horizontal().syncPeriod()));
        if (settings.scalers().contains(Scaler.RESIZER)) {
            drivers.add(new ResizerDriver(
                    world, variant.objects().sizings(), new ResizerScaler(Brakes.RELEASED, outcomes)));
        }
        if (settings.scalers().contains(Scaler.VERTICAL)) {
            VerticalConfig config = variant.coordinated()
                    ? settings.vertical()
                    : settings.vertical().uncoordinated();
            drivers.add(new VerticalDriver(world, variant.objects().vpas(), config, coordination.get())
                    .every(Collections.min(List.of(
                            config.recommenderInterval(), config.updater().interval()))));
        }
        drivers.add(surges);
        if (settings.scalers().contains(Scaler.NODES)) {
            Coordination ofNodes = coordination.get();
            if (settings.nodes().buffers().enabled()) {
                Buffers buffers = new Buffers(
                        settings.nodes().buffers(),
                        world.view(),
                        variant.objects().podTemplates(),
                        ofNodes.expectations());
                drivers.add((now, journal) -> buffers.renew(variant.objects().buffers(), now)
                        .forEach(verdict -> journal.accept(verdict.decision())));
            }
            drivers.add(new NodesDriver(world, settings.nodes(), scenario, ofNodes, surges));
        }
        return drivers;
    }
}
