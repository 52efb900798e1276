package dev.trimtab.sandbox.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.decision.Scaler;
import dev.trimtab.sandbox.ControllerProcess;
import dev.trimtab.sandbox.Sandbox;
import dev.trimtab.sandbox.SandboxOptions;
import dev.trimtab.sandbox.plane.Account;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The five examples, played and checked as {@code trimtab demo --check} does. */
@Tag("native")
class ExamplesIT {
    @TestFactory
    Stream<DynamicTest> eachExampleReachesItsResult() {
        List<String> story = new CopyOnWriteArrayList<>();
        try (Sandbox sandbox = Sandbox.start(new SandboxOptions())) {
            Examples examples = Examples.prepare(
                    sandbox, List.of(Scaler.values()), new Narrator(story::add, InstantSource.system()));
            ControllerProcess controller =
                    examples.startController(sandbox.plane().kubeconfig(Account.TRIMTAB), List.of());
            List<Examples.Result> results = examples.play(controller);
            String log = controller.process().tail(30);

            assertThat(results).extracting(Examples.Result::scaler).containsExactly(Scaler.values());
            return results.stream()
                    .map(result -> DynamicTest.dynamicTest(result.scaler().label(), () -> {
                        assertThat(result.passed())
                                .as(
                                        "%s%n%s%n--- the controller's log ends:%n%s",
                                        result.sentence(), String.join("\n", story), log)
                                .isTrue();
                        assertThat(story)
                                .as("a narrated action")
                                .anyMatch(line ->
                                        line.matches(".{7}" + result.scaler().label() + " +(?!hold)[a-z].*"));
                    }));
        }
    }
}
