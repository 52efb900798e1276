package dev.trimtab.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.decision.Scaler;
import dev.trimtab.sandbox.process.Bundle;
import dev.trimtab.sandbox.process.Programs;
import dev.trimtab.sandbox.process.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The real helm and kustomize must give what {@code trimtab manifests} gives. */
class PackagingIT {
    private static final Set<Scaler> ALL = EnumSet.allOf(Scaler.class);

    @AutoClose
    final Workspace workspace = new Workspace();

    @Test
    void theChartsDefaultsAreTheCommands() throws IOException {
        Installation usual = new Installation("kube-system", null, ALL, false, List.of());
        assertThat(helm("--namespace=kube-system", "--include-crds"))
                .containsExactlyInAnyOrderElementsOf(everything(usual));
    }

    @Test
    void theChartsValuesAreTheCommandsFlags() throws IOException {
        assertThat(helm(
                        "--namespace=ops",
                        "--set=image=example.com/trimtab:1",
                        "--set=scalers={vertical,nodes}",
                        "--set=flags={--v=4}"))
                .containsExactlyInAnyOrderElementsOf(new Installation(
                                "ops",
                                "example.com/trimtab:1",
                                Set.of(Scaler.NODES, Scaler.VERTICAL),
                                false,
                                List.of("--v=4"))
                        .objects());
        assertThat(helm("--namespace=kube-system", "--set=observe=true"))
                .containsExactlyInAnyOrderElementsOf(
                        new Installation("kube-system", null, ALL, true, List.of()).objects());
    }

    @Test
    void theKustomizeBaseIsTheCommands() throws IOException {
        assertThat(output(
                        Bundle.of("kustomize", "kustomize"),
                        "build",
                        Path.of("deploy").toAbsolutePath().toString()))
                .usingElementComparator((one, other) -> one.equals(PackagingIT::compareValues, other) ? 0 : 1)
                .containsExactlyInAnyOrderElementsOf(
                        everything(new Installation("kube-system", null, ALL, false, List.of())));
    }

    /** Kustomize writes 1.0 as 1. */
    private static int compareValues(JsonNode one, JsonNode other) {
        return one.isNumber() && other.isNumber()
                ? one.decimalValue().compareTo(other.decimalValue())
                : one.toString().compareTo(other.toString());
    }

    private static List<JsonNode> everything(Installation installation) {
        return Stream.concat(installation.crds().stream(), installation.objects().stream())
                .toList();
    }

    private List<JsonNode> helm(String... flags) throws IOException {
        Stream<String> template = Stream.of(
                "template",
                "trimtab",
                Path.of("deploy/helm/trimtab").toAbsolutePath().toString());
        return output(
                Bundle.of("kubernetes-helm", "helm"),
                Stream.concat(template, Stream.of(flags)).toArray(String[]::new));
    }

    private List<JsonNode> output(Bundle bundle, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(Programs.ofThisMachine()
                .find(bundle, bundle.programs().getFirst())
                .toString()));
        command.addAll(List.of(arguments));
        Path errors = workspace.directory().resolve("errors");
        Process process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        String yaml = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as(Files.readString(errors))
                .isZero();
        return Json.documents(yaml);
    }
}
