package dev.trimtab.tools.manifests;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.crds.CrdInstaller;
import dev.trimtab.platform.crds.Shipped;
import dev.trimtab.platform.serving.Endpoint;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One way of installing Trimtab, made from the manifests that Quarkus generates. A test holds the Helm chart equal.
 * There is no CRD among them: see {@link CrdInstaller}.
 *
 * @param image null for the one in the generated manifests
 * @param flags further flags of {@code run}
 * @param secrets the Secrets whose keys become the container's variables
 */
public record Installation(
        String namespace, @Nullable String image, Rights rights, List<String> flags, List<String> secrets) {
    /** Quarkus's output, below {@code deploy/}. */
    public static final String GENERATED = "generated/kubernetes.yaml";

    public static final String USUAL_NAMESPACE = "kube-system";

    /** In the order in which they can be applied. */
    public List<JsonNode> objects() {
        List<JsonNode> generated = Json.documents(Shipped.file(GENERATED));
        List<JsonNode> objects =
                new ArrayList<>(List.of(rights.merged(generated, "ClusterRole"), rights.merged(generated, "Role")));
        generated.stream().filter(object -> !Rights.isPart(object)).forEach(objects::add);
        objects.forEach(this::adapt);
        return objects;
    }

    /** The roles alone, bound to a ServiceAccount that exists already. */
    public List<JsonNode> rightsFor(String account) {
        List<JsonNode> roles = objects().stream()
                .filter(object -> object.path("kind").asText().contains("Role"))
                .toList();
        roles.forEach(
                object -> object.path("subjects").forEach(subject -> ((ObjectNode) subject).put("name", account)));
        return roles;
    }

    /** Those of {@code run}. */
    public List<String> arguments() {
        List<String> arguments = new ArrayList<>();
        if (!namespace.equals(USUAL_NAMESPACE)) {
            arguments.add("--namespace=" + namespace);
        }
        if (rights.scalers().size() < Scaler.values().length) {
            arguments.add("--scalers=" + labels(rights.scalers()));
        }
        if (rights.observe()) {
            arguments.add("--observe");
        } else if (!rights.observed().isEmpty()) {
            arguments.add("--observe-scalers=" + labels(rights.observed()));
        }
        arguments.addAll(flags);
        return arguments;
    }

    public static String yaml(List<? extends JsonNode> objects) {
        YAMLMapper mapper =
                YAMLMapper.builder().disable(YAMLGenerator.Feature.SPLIT_LINES).build();
        StringBuilder text = new StringBuilder();
        try {
            for (JsonNode object : objects) {
                text.append(mapper.writeValueAsString(object));
            }
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void adapt(JsonNode object) {
        String kind = object.path("kind").asText();
        dropQuarkusMarks(object);
        if (!kind.startsWith("Cluster")) {
            object.withObject("/metadata").put("namespace", namespace);
        }
        object.path("subjects").forEach(subject -> ((ObjectNode) subject).put("namespace", namespace));
        if (kind.equals("Deployment")) {
            // Prometheus reads these on pods and Services alone.
            object.withObject("/metadata").remove("annotations");
            dropQuarkusMarks(object.at("/spec/template"));
            adaptContainer(object.withObject("/spec/template/spec/containers/0"));
            if (rights.observe()) {
                // Observers elect no leader, so a second one would only say everything twice.
                object.withObject("/spec").put("replicas", 1);
            }
        }
    }

    private void adaptContainer(ObjectNode container) {
        // The operator SDK's variables only repeat its defaults.
        container.remove("env");
        arguments().forEach(container.withArrayProperty("args")::add);
        secrets.forEach(secret -> container
                .withArrayProperty("envFrom")
                .addObject()
                .putObject("secretRef")
                .put("name", secret));
        if (image != null) {
            container.put("image", image);
        }
    }

    private static void dropQuarkusMarks(JsonNode object) {
        object.withObject("/metadata/labels").remove(Endpoint.MANAGED_BY);
        if (object.withObject("/metadata/annotations")
                .remove(List.of("app.quarkus.io/quarkus-version"))
                .isEmpty()) {
            object.withObject("/metadata").remove("annotations");
        }
    }

    private static String labels(Set<Scaler> scalers) {
        return scalers.stream().map(Scaler::label).sorted().collect(Collectors.joining(","));
    }
}
