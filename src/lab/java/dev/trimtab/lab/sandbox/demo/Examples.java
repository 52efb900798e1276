package dev.trimtab.lab.sandbox.demo;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Failure;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.lab.sandbox.process.Await;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The chosen examples on one sandbox with one controller: {@link #prepare}, {@link #startController}, {@link #play}. */
public final class Examples {
    /** How an example ended: what was verified, or what went wrong. */
    public record Result(Scaler scaler, boolean passed, String sentence) {}

    private static final Duration LONGEST_PLAY = Duration.ofMinutes(15);

    private final Sandbox sandbox;
    private final Narrator narrator;
    private final Map<Scaler, Example> examples = new EnumMap<>(Scaler.class);
    private final Map<Scaler, Result> results = new ConcurrentHashMap<>();
    private volatile Runnable controllerAlive = () -> {};

    private Examples(Sandbox sandbox, Narrator narrator) {
        this.sandbox = sandbox;
        this.narrator = narrator;
    }

    /** Gives an empty sandbox its 100 nodes and the stand-ins that the examples need. */
    public static Examples prepare(Sandbox sandbox, Collection<Scaler> chosen, Narrator narrator) {
        Examples all = new Examples(sandbox, narrator);
        Set.copyOf(chosen).forEach(scaler -> all.examples.put(scaler, all.create(scaler)));
        all.examples.values().forEach(Example::prepare);
        int missing = ResizerExample.NODES - sandbox.kube().list("Node", "").size();
        IntStream.rangeClosed(1, missing)
                .forEach(number -> sandbox.machines().add(SandboxMachine.named("node-" + number)));
        return all;
    }

    /** Starts a controller with the examples' flags and then these, and waits until it is ready. */
    public ControllerProcess startController(Path kubeconfig, List<String> extraFlags) {
        List<String> flags = new ArrayList<>(List.of("--kubeconfig=" + kubeconfig, "--metrics-interval=1s"));
        examples.values().forEach(example -> flags.addAll(example.flags()));
        flags.addAll(extraFlags);
        return new ControllerProcess(sandbox, flags, Map.of()).awaitReady();
    }

    /** Plays them all at once while narrating this controller's decisions. One that fails stops no other. */
    public List<Result> play(ControllerProcess controller) {
        controllerAlive = controller.process()::requireAlive;
        narrator.follow(controller);
        examples.forEach((scaler, example) -> Thread.ofPlatform()
                .daemon()
                .name("example-" + scaler.label())
                .start(() -> results.put(scaler, check(scaler, example, controller))));
        Await.until("the examples to end", LONGEST_PLAY, () -> {
            boolean ended = results.size() == examples.size();
            narrator.catchUp();
            return ended;
        });
        return examples.keySet().stream()
                .map(scaler -> requireNonNull(results.get(scaler)))
                .toList();
    }

    private Example create(Scaler scaler) {
        ExampleContext stage = new ExampleContext(sandbox, scaler, narrator, () -> {
            sandbox.plane().requireAlive();
            controllerAlive.run();
        });
        return switch (scaler) {
            case HORIZONTAL -> new HorizontalExample(stage);
            case VERTICAL -> new VerticalExample(stage);
            // The resizer's numbers are those of exactly 100 nodes, so the pool waits for it.
            case NODES ->
                new NodesExample(
                        stage, () -> !examples.containsKey(Scaler.RESIZER) || results.containsKey(Scaler.RESIZER));
            case RESIZER -> new ResizerExample(stage);
            case PREDICTIVE -> new PredictiveExample(stage);
        };
    }

    private static Result check(Scaler scaler, Example example, ControllerProcess controller) {
        try {
            String verified = example.play();
            ExampleContext.require(
                    controller.metric("trimtab_decisions_total", "scaler=\"" + scaler.label() + "\"") > 0,
                    "trimtab_decisions_total has no series for this scaler");
            return new Result(scaler, true, verified);
        } catch (RuntimeException e) {
            return new Result(scaler, false, e instanceof Failure ? String.valueOf(e.getMessage()) : e.toString());
        }
    }
}
