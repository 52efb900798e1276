package dev.trimtab.tools.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.testing.Tool;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReleaseWorkflowIT {
    @Test
    void actionlintAcceptsIt() {
        Path actionlint = Programs.ofThisMachine().find(Bundle.of("actionlint", "actionlint"), "actionlint");

        assertThat(new Tool(List.of(actionlint.toString()))
                        .run(".github/workflows/release.yaml")
                        .success())
                .isEmpty();
    }
}
