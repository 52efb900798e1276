package dev.trimtab.lab.sandbox.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceTest {
    /** Owns a workspace with one child, says where they are, and waits to be ended. */
    public static final class Owner {
        public static void main(String[] args) throws InterruptedException {
            Workspace workspace = new Workspace();
            System.out.println(
                    workspace.start("sleep", List.of("sleep", "300"), Map.of()).pid());
            System.out.println(workspace.directory());
            Thread.sleep(Duration.ofMinutes(5));
        }

        private Owner() {}
    }

    @Test
    void closingEndsTheChildrenAndRemovesTheDirectory() {
        Workspace workspace = new Workspace();
        ChildProcess child = workspace.start("sleep", List.of("sleep", "300"), Map.of());

        workspace.close();

        assertThat(child.alive()).isFalse();
        assertThat(workspace.directory()).doesNotExist();
        assertThatThrownBy(() -> workspace.start("sleep", List.of("sleep", "300"), Map.of()))
                .hasMessageContaining("has stopped");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingOutlivesAnOwnerThatIsTerminatedOrKilled(boolean killed) throws IOException {
        Process owner = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Owner.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader said = owner.inputReader(UTF_8)) {
            ProcessHandle child =
                    ProcessHandle.of(Long.parseLong(said.readLine())).orElseThrow();
            Path directory = Path.of(said.readLine());
            assertThat(directory).exists();

            if (killed) {
                owner.destroyForcibly();
            } else {
                owner.destroy();
            }

            // A dead process that nobody has reaped yet still counts as alive, but has no command.
            await().atMost(Duration.ofSeconds(60))
                    .until(() ->
                            !Files.exists(directory) && child.info().command().isEmpty());
        } finally {
            owner.destroyForcibly();
        }
    }

    @Test
    void aProgramThatEndsIsReportedWithItsLastWords() {
        try (Workspace workspace = new Workspace()) {
            ChildProcess child = workspace.start("etcd", List.of("sh", "-c", "echo no room >&2; exit 3"), Map.of());
            child.awaitExit(Duration.ofSeconds(60));

            assertThatThrownBy(child::requireAlive).hasMessage("etcd ended with status 3: no room");
        }
    }
}
