package dev.trimtab.lab.sandbox.demo;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.SandboxOptions;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.tools.simulation.scenario.Settings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What {@code trimtab demo} does, from the first process to the last line. */
public final class Demo {
    private final Consumer<String> out;
    private final List<Scaler> chosen;
    private final List<String> controllerFlags;
    private final Programs programs;
    private final Supplier<Settings.Parser> simulatedFlags;

    public Demo(
            Consumer<String> out,
            List<Scaler> chosen,
            List<String> controllerFlags,
            Programs programs,
            Supplier<Settings.Parser> simulatedFlags) {
        this.out = out;
        this.chosen = chosen;
        this.controllerFlags = controllerFlags;
        this.programs = programs;
        this.simulatedFlags = simulatedFlags;
    }

    /** With {@code check} it ends after the examples, and throws {@link Failure} unless all passed. */
    public void run(boolean check) {
        try {
            Bundle.CONTROL_PLANE.programs().forEach(program -> programs.find(Bundle.CONTROL_PLANE, program));
        } catch (Failure e) {
            if (Workspace.processIsEnding()) {
                return;
            }
            if (check) {
                throw new Failure("--check needs a real control plane: " + e.getMessage(), e);
            }
            out.accept("No control plane can be installed here: " + e.getMessage());
            out.accept("Playing the examples in the simulator instead, with the same policies on a virtual clock");
            new SimulatedDemo(out, simulatedFlags.get()).play(chosen);
            return;
        }
        out.accept("Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler on loopback");
        try (Sandbox sandbox = Sandbox.start(new SandboxOptions())) {
            play(sandbox, check);
        } catch (Failure e) {
            // After a signal everything fails, since it is being stopped.
            if (!Workspace.processIsEnding()) {
                throw e;
            }
        }
    }

    private void play(Sandbox sandbox, boolean check) {
        out.accept("Adding " + ResizerExample.NODES + " simulated nodes, and starting the controller");
        Narrator narrator = new Narrator(out, InstantSource.system());
        Examples examples = Examples.prepare(sandbox, chosen, narrator);
        ControllerProcess controller =
                examples.startController(sandbox.plane().kubeconfig(Account.TRIMTAB), controllerFlags);
        if (!check) {
            showTheWayIn(sandbox, controller);
        }
        out.accept("");
        List<Examples.Result> results = examples.play(controller);
        out.accept("");
        results.forEach(result -> out.accept(String.format(
                "%-6s %-10s  %s",
                result.passed() ? "ok" : "FAILED", result.scaler().label(), result.sentence())));
        long failed = results.stream().filter(result -> !result.passed()).count();
        if (check && failed > 0) {
            out.accept("\nThe controller's log ends:\n" + controller.process().tail(20));
            throw new Failure(failed + " of " + results.size() + " examples did not reach their result");
        }
        if (!check) {
            showTheWayIn(sandbox, controller);
            out.accept("\nThe cluster stays up, and what you add to it is scaled too. Ctrl-C removes it.\n");
            narrateUntilStopped(sandbox, narrator);
        }
    }

    private void showTheWayIn(Sandbox sandbox, ControllerProcess controller) {
        out.accept("\nKubeconfig: " + sandbox.kubeconfig());
        out.accept("Dashboard:  " + controller.address());
        out.accept("Log:        " + controller.process().logFile());
        out.accept("Try:        " + programs.find(Bundle.CONTROL_PLANE, "kubectl") + " --kubeconfig="
                + sandbox.kubeconfig() + " get horizontalscalers,vpa,resizepolicies,ihpa,hpa -A");
    }

    private static void narrateUntilStopped(Sandbox sandbox, Narrator narrator) {
        while (!sandbox.workspace().closed()) {
            sandbox.plane().requireAlive();
            narrator.catchUp();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
        }
    }
}
