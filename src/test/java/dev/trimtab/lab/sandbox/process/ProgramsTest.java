package dev.trimtab.lab.sandbox.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trimtab.core.model.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramsTest {
    private static final Bundle TOOL = new Bundle("tool", List.of("tool"), List.of(List.of("tool=1"), List.of("tool")));

    /** The prefix is the fifth argument. */
    private static final String INSTALLS = """
            /bin/mkdir -p "$5/bin"; echo "#!/bin/sh" > "$5/bin/tool"; /bin/chmod +x "$5/bin/tool"
            """;

    @TempDir
    Path home;

    @Test
    void aProgramOnPathWinsAndNothingIsInstalled() throws IOException {
        Path tool = script("tool", "");
        installer(INSTALLS);

        assertThat(programs().find(TOOL, "tool")).isEqualTo(tool);
        assertThat(home.resolve("calls")).doesNotExist();
    }

    @Test
    void aFolderOfOtherProgramsWinsOverPath() throws IOException {
        script("tool", "");
        Path folder = Files.createDirectory(home.resolve("other"));
        Path other = script("other/tool", "");

        assertThat(new Programs(Map.of("PATH", home.toString(), "TRIMTAB_PROGRAMS", folder.toString()), _ -> {})
                        .find(TOOL, "tool"))
                .isEqualTo(other);
    }

    @Test
    void withoutAnInstallerTheMessageSaysWhatToInstall() {
        assertThatThrownBy(() -> programs().find(Bundle.CONTROL_PLANE, "etcd"))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("kube-apiserver", "PATH", "micromamba", "kubernetes-server");
    }

    @Test
    void callersAtOnceShareOneInstallFromCondaForgeAlone() throws IOException {
        installer("/bin/sleep 0.3\n" + INSTALLS);

        List<CompletableFuture<Path>> found = IntStream.range(0, 3)
                .mapToObj(_ -> CompletableFuture.supplyAsync(
                        () -> programs().find(TOOL, "tool"), task -> new Thread(task).start()))
                .toList();

        assertThat(found.stream().map(CompletableFuture::join))
                .containsOnly(home.resolve(".cache/trimtab/tool/bin/tool"));
        assertThat(calls()).singleElement().asString().endsWith("--override-channels --channel conda-forge tool=1");
    }

    @Test
    void anotherVersionIsTakenIfThePreferredOneIsNotToBeHad() throws IOException {
        installer("case \"$*\" in *tool=1) exit 1 ;; esac\n" + INSTALLS);

        assertThat(programs().find(TOOL, "tool")).isExecutable();
        assertThat(calls()).hasSize(2);
    }

    @Test
    void aHalfFinishedInstallIsNeverUsed() throws IOException {
        installer(INSTALLS + ": > \"$5/leftover\"; echo disk full; exit 1");
        assertThatThrownBy(() -> programs().find(TOOL, "tool")).hasMessageContaining("disk full");

        installer(INSTALLS);

        assertThat(programs().find(TOOL, "tool")).isExecutable();
        assertThat(home.resolve(".cache/trimtab/tool/leftover")).doesNotExist();
    }

    private Programs programs() {
        return new Programs(Map.of("HOME", home.toString(), "PATH", home.toString()), _ -> {});
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(home.resolve("calls"));
    }

    private void installer(String body) throws IOException {
        script("mamba", "echo \"$*\" >> \"$HOME/calls\"\n" + body);
    }

    private Path script(String name, String body) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(home.resolve(name), "#!/bin/sh\n" + body + "\n"),
                PosixFilePermissions.fromString("rwx------"));
    }
}
