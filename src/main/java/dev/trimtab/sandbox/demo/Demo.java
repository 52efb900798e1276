package dev.trimtab.sandbox.demo;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Failure;
import dev.trimtab.sandbox.ControllerProcess;
import dev.trimtab.sandbox.Sandbox;
import dev.trimtab.sandbox.SandboxOptions;
import dev.trimtab.sandbox.plane.Account;
import dev.trimtab.sandbox.process.Bundle;
import dev.trimtab.sandbox.process.Programs;
import dev.trimtab.sandbox.process.Workspace;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;

/** What {@code trimtab demo} does, from the first process to the last line. */
public final class Demo {
    private final Consumer<String> out;
    private final List<Scaler> chosen;
    private final List<String> controllerFlags;

    public Demo(Consumer<String> out, List<Scaler> chosen, List<String> controllerFlags) {
        this.out = out;
        this.chosen = chosen;
        this.controllerFlags = controllerFlags;
    }

    /** With {@code check} it ends after the examples, and throws {@link Failure} unless all passed. */
    public void run(boolean check) {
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
        out.accept("Try:        " + Programs.ofThisMachine().find(Bundle.CONTROL_PLANE, "kubectl") + " --kubeconfig="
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
