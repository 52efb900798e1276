package dev.trimtab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import dev.trimtab.api.horizontal.HorizontalScalerResource;
import dev.trimtab.api.nodes.CapacityBuffer;
import dev.trimtab.api.predictive.Estimator;
import dev.trimtab.api.predictive.FittingJob;
import dev.trimtab.api.predictive.IntelligentHorizontalPodAutoscaler;
import dev.trimtab.api.resizer.ResizePolicy;
import dev.trimtab.api.vertical.VerticalPodAutoscaler;
import dev.trimtab.api.vertical.VerticalPodAutoscalerCheckpoint;
import dev.trimtab.platform.cluster.Release;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.tools.manifests.Installation;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Fails if a generated file is stale. {@code ./trimtab generate} runs it to write them instead. */
class GeneratedFilesIT {
    private static final boolean WRITE = Boolean.getBoolean("trimtab.generate");
    private static final Path QUARKUS_OUTPUT = Path.of("target/kubernetes");
    private static final List<Class<?>> KINDS = List.of(
            HorizontalScalerResource.class,
            ResizePolicy.class,
            CapacityBuffer.class,
            VerticalPodAutoscaler.class,
            VerticalPodAutoscalerCheckpoint.class,
            IntelligentHorizontalPodAutoscaler.class,
            FittingJob.class,
            Estimator.class);

    /** The other files are made from these. */
    @BeforeAll
    static void writeWhatTheProgramReads() throws IOException {
        if (WRITE) {
            shipCrds();
            shipManifests();
        }
    }

    private static void shipCrds() throws IOException {
        for (Path crd : crdsIn(QUARKUS_OUTPUT)) {
            String generated = Files.readString(QUARKUS_OUTPUT.resolve(crd));
            shipped(
                    "crds/" + crd,
                    withClassDescription(PrinterColumns.inDeclaredOrder(
                            generated, classOf(Json.documents(generated).getFirst()))));
        }
    }

    private static void shipManifests() throws IOException {
        shipped(Installation.GENERATED, Files.readString(QUARKUS_OUTPUT.resolve("kubernetes.yml")));
    }

    @Test
    void theCrdsAreThoseOfTheClasses() throws IOException {
        shipCrds();
        assertThat(crdsIn(Path.of("deploy/crds"))).isNotEmpty().isEqualTo(crdsIn(QUARKUS_OUTPUT));
    }

    @Test
    void theManifestsAreWhatQuarkusGenerates() throws IOException {
        shipManifests();
    }

    @Test
    void anotherOrderOfPortsIsNoChangeButAnotherPortIs() {
        String committed = "{kind: Service, ports: [{name: https, port: 443}, {name: http, port: 8085}]}";
        assertThat(meaning("{ports: [{port: 8085, name: http}, {name: https, port: 443}], kind: Service}"))
                .isEqualTo(meaning(committed));
        assertThat(meaning(committed.replace("8085", "8086"))).isNotEqualTo(meaning(committed));
        assertThat(meaning("{args: [a, b]}")).isNotEqualTo(meaning("{args: [b, a]}"));
    }

    @Test
    void theInstallFileIsWhatTheCommandPrints() throws IOException {
        StringWriter out = new StringWriter();
        assertThat(new Cli(new PrintWriter(out), new PrintWriter(System.err, true, UTF_8), Map.of())
                        .execute("manifests"))
                .isZero();
        current(
                Path.of("deploy/install.yaml"),
                "# What `trimtab manifests` prints. `./trimtab generate` writes this file.\n" + out);
    }

    @Test
    void theChartKnowsTheRightsAndTheFlags() throws IOException {
        current(Path.of("deploy/helm/trimtab/templates/roles.yaml"), ChartFiles.roles());
        current(Path.of("deploy/helm/trimtab/files/flags.yaml"), ChartFiles.flags());
    }

    @Test
    void everyVersionIsThatOfThePom() throws IOException {
        for (Path file : List.of(Path.of("deploy/helm/trimtab/Chart.yaml"), Path.of("deploy/xelon/deployment.yaml"))) {
            current(
                    file,
                    Files.readString(file)
                            .replaceAll("(?m)(^version: |^appVersion: |image: trimtab:).*", "$1" + Release.version()));
        }
    }

    @Test
    void theFlagReferenceIsTrueToTheCode() throws IOException {
        current(Path.of("docs/flags.md"), FlagReference.render());
    }

    @Test
    void theCrdReferenceIsTrueToTheCrds() throws IOException {
        current(Path.of("docs/crds.md"), CrdReference.render());
    }

    @Test
    void everyFieldOfOurOwnTypesHasADescription() throws IOException {
        assertThat(CrdReference.definitions().stream()
                        .flatMap(crd -> undescribed(
                                CrdReference.kindOf(crd),
                                crd.at(CrdReference.SCHEMA),
                                Json.MAPPER.constructType(classOf(crd)))))
                .as("fields without a description: add @JsonPropertyDescription and run ./trimtab generate")
                .isEmpty();
    }

    /** Follows the classes beside the schema, which alone cannot tell a third-party type from an undescribed one. */
    private static Stream<String> undescribed(String path, JsonNode schema, JavaType type) {
        Stream<String> own = schema.path("description").asText().isBlank() ? Stream.of(path) : Stream.empty();
        return Stream.concat(own, undescribedBelow(path, schema, type));
    }

    private static Stream<String> undescribedBelow(String path, JsonNode schema, JavaType type) {
        if (type.isContainerType()) {
            JsonNode content = schema.path(type.isMapLikeType() ? "additionalProperties" : "items");
            return undescribedBelow(path + "[]", content, type.getContentType());
        }
        if (!type.getRawClass().getName().startsWith("dev.trimtab.")) {
            return Stream.empty();
        }
        SchemaSwap swap = type.getRawClass().getAnnotation(SchemaSwap.class);
        JsonNode fields = schema.path("properties");
        return Json.MAPPER.getSerializationConfig().introspect(type).findProperties().stream()
                .filter(field -> fields.has(field.getName()))
                .flatMap(field -> undescribed(
                        path + "." + field.getName(),
                        fields.path(field.getName()),
                        swap != null && swap.fieldName().equals(field.getName())
                                ? Json.MAPPER.constructType(swap.targetType())
                                : field.getPrimaryType()));
    }

    /** The CRD generator reads the descriptions of properties alone, which leaves the kind itself without one. */
    private static String withClassDescription(String crd) {
        String description = classOf(Json.documents(crd).getFirst())
                .getAnnotation(JsonClassDescription.class)
                .value();
        String root = "      openAPIV3Schema:\n";
        return crd.replace(root, root + "        description: " + Json.tree(description) + "\n");
    }

    private static Class<?> classOf(JsonNode crd) {
        String kind = CrdReference.kindOf(crd);
        return KINDS.stream()
                .filter(type -> HasMetadata.getKind(type).equals(kind))
                .findFirst()
                .orElseThrow(() -> new AssertionError(kind + " is missing from KINDS"));
    }

    /** The program reads these from its class path, so the other tests must find the new text there too. */
    private static void shipped(String name, String generated) throws IOException {
        Path file = Path.of("deploy", name);
        // The generators' order of ports and of fields differs from one build to the next.
        String expected = Files.exists(file) && meaning(Files.readString(file)).equals(meaning(generated))
                ? Files.readString(file)
                : generated;
        current(file, expected);
        if (WRITE) {
            current(Path.of("target/classes/deploy", name), expected);
        }
    }

    /** The documents, whatever the order of them, of their fields and of named items other than printer columns. */
    private static Multiset<JsonNode> meaning(String yaml) {
        return Json.documents(yaml).stream()
                .map(GeneratedFilesIT::sorted)
                .collect(ImmutableMultiset.toImmutableMultiset());
    }

    private static JsonNode sorted(JsonNode value) {
        value.forEach(GeneratedFilesIT::sorted);
        if (value instanceof ArrayNode list) {
            List<JsonNode> items = list.valueStream()
                    .sorted(Comparator.comparing(item ->
                            item.has("jsonPath") ? "" : item.path("name").asText()))
                    .toList();
            list.removeAll().addAll(items);
        }
        return value;
    }

    private static void current(Path file, String expected) throws IOException {
        if (WRITE && !(Files.exists(file) && Files.readString(file).equals(expected))) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, expected);
        }
        assertThat(file).as("%s is stale: run ./trimtab generate", file).hasContent(expected);
    }

    private static List<Path> crdsIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(Path::getFileName)
                    .filter(name -> name.toString().endsWith("-v1.yml"))
                    .sorted()
                    .toList();
        }
    }
}
