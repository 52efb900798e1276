package dev.trimtab.tools.simulation.driver;

import dev.trimtab.core.coordination.Coordination;
import dev.trimtab.core.coordination.Placements;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.scheduling.SchedulerPlacements;
import dev.trimtab.scaler.vertical.Findings;
import dev.trimtab.scaler.vertical.VerticalConfig;
import dev.trimtab.scaler.vertical.VerticalScaler;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.updater.Command;
import dev.trimtab.tools.simulation.world.World;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs the VPAs: recommender, updater and webhook. */
final class VerticalDriver implements Driver {
    private final World world;
    private final List<Key> order;
    private final Table<Vpa> vpas = new Table<>();
    private final VerticalScaler scaler;
    private Instant now = Instant.EPOCH;

    VerticalDriver(World world, List<Vpa> declared, VerticalConfig config, Coordination coordination) {
        this.world = world;
        this.order = declared.stream().map(Vpa::key).toList();
        declared.forEach(vpa -> vpas.put(vpa.key(), vpa));
        // A new one for each question: whether the last one's snapshot is still there depends on the garbage collector.
        Placements placements = (leaving, replacement, promised, time) -> new SchedulerPlacements(
                        world.view(), _ -> Optional.of(world.storage()))
                .find(leaving, replacement, promised, time);
        scaler = new VerticalScaler(
                config, world.view(), vpas, coordination, VerticalScaler.Ports.simulated(coordination, placements));
        world.watchPods(
                pod -> scaler.admit(pod)
                        .map(admitted -> pod.withSpec(admitted.sized().spec()))
                        .orElse(pod),
                (before, after) -> scaler.podChanged(before, after, now));
    }

    @Override
    public void step(Instant time, Consumer<Decision> journal) {
        now = time;
        for (Key key : order) {
            // The updater acts on a new target only once it is stored, which in a cluster sets off another pass.
            if (pass(key, journal)) {
                pass(key, journal);
            }
        }
    }

    /** Returns whether the target has changed. */
    private boolean pass(Key key, Consumer<Decision> journal) {
        Vpa before = vpas.get(key).orElseThrow();
        Findings findings = scaler.pass(before, now);
        Vpa vpa = before.withStatus(findings.status()).withShrinkable(findings.shrinkable());
        vpas.put(key, vpa);
        findings.answers().forEach(journal);
        for (Command command : findings.plan().commands()) {
            scaler.report(vpa, command, carryOut(command), now).forEach(journal);
        }
        return !vpa.status().recommendation().hasTargetsOf(before.status().recommendation());
    }

    private Command.Result carryOut(Command command) {
        if (command instanceof Command.Resize) {
            world.resize(command.pod(), command.spec());
            return Command.Result.DONE;
        }
        if (command instanceof Command.Evict(Pod pod, PodSpec _, String _, SurgeMark surge) && surge != null) {
            world.surge(pod, surge, true);
            return Command.Result.DONE;
        }
        return world.evict(command.pod())
                .<Command.Result>map(refusal -> new Command.Result.Failed(refusal, CommonReason.POD_DISRUPTION_BUDGET))
                .orElse(Command.Result.DONE);
    }
}
