package dev.trimtab.manifests;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.decision.Scaler;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One way of installing Trimtab, made from the manifests that Quarkus generates. The Helm chart does the same with the
 * same file, and a test holds the two equal.
 *
 * @param image null for the one in the generated manifests
 * @param flags further flags of {@code run}
 */
public record Installation(
        String namespace, @Nullable String image, Set<Scaler> scalers, boolean observe, List<String> flags) {
    /** Quarkus's output, below {@code deploy/}. A chart can read only its own files, so it is kept there. */
    public static final String GENERATED = "helm/trimtab/files/generated.yaml";

    public static final String USUAL_NAMESPACE = "kube-system";

    /** Everything but the CRDs, in the order in which it can be applied. */
    public List<JsonNode> objects() {
        List<JsonNode> generated = Json.documents(Shipped.file(GENERATED));
        Rights rights = new Rights(generated, scalers, observe);
        List<JsonNode> objects = new ArrayList<>(List.of(rights.merged("ClusterRole"), rights.merged("Role")));
        generated.stream().filter(object -> !Rights.isPart(object)).forEach(objects::add);
        objects.forEach(this::adapt);
        return objects;
    }

    /** An observer brings none of upstream's CRDs: those in use belong to the programs beside which it runs. */
    public List<JsonNode> crds() {
        return Json.documents(Shipped.crds()).stream()
                .filter(crd -> switch (crd.at("/spec/group").asText()) {
                    case "autoscaling.k8s.io" -> !observe && scalers.contains(Scaler.VERTICAL);
                    case "trimtab.dev" ->
                        scalers.contains(
                                crd.at("/spec/names/kind").asText().equals("ResizePolicy")
                                        ? Scaler.RESIZER
                                        : Scaler.HORIZONTAL);
                    default -> !observe && scalers.contains(Scaler.PREDICTIVE);
                })
                .toList();
    }

    public static String yaml(List<JsonNode> objects) {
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
        if (!kind.startsWith("Cluster")) {
            object.withObject("/metadata").put("namespace", namespace);
        }
        object.path("subjects").forEach(subject -> ((ObjectNode) subject).put("namespace", namespace));
        if (kind.equals("Deployment")) {
            ObjectNode container = object.withObject("/spec/template/spec/containers/0");
            arguments().forEach(container.withArrayProperty("args")::add);
            if (image != null) {
                container.put("image", image);
            }
            if (observe) {
                // Observers elect no leader, so a second one would only say everything twice.
                object.withObject("/spec").put("replicas", 1);
            }
        }
    }

    private List<String> arguments() {
        List<String> arguments = new ArrayList<>();
        if (!namespace.equals(USUAL_NAMESPACE)) {
            arguments.add("--namespace=" + namespace);
        }
        if (scalers.size() < Scaler.values().length) {
            arguments.add(
                    "--scalers=" + scalers.stream().map(Scaler::label).sorted().collect(Collectors.joining(",")));
        }
        if (observe) {
            arguments.add("--observe");
        }
        arguments.addAll(flags);
        return arguments;
    }
}
