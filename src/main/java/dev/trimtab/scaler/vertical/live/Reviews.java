package dev.trimtab.scaler.vertical.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Container;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.scaler.vertical.VerticalScaler;
import dev.trimtab.scaler.vertical.admission.Sized;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.VpaValidation;
import java.time.InstantSource;
import java.util.Base64;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Answers AdmissionReviews from memory. A pod is never refused: whatever goes wrong, it is admitted as it came. */
public final class Reviews {
    private final VerticalScaler scaler;
    private final VpaValidation validation;
    private final BooleanSupplier active;
    private final InstantSource clock;
    private final BiConsumer<String, RuntimeException> onFailure;

    /** While not {@code active}, because caches are filling or upstream still runs, everything passes untouched. */
    public Reviews(
            VerticalScaler scaler,
            FeatureGates gates,
            BooleanSupplier active,
            InstantSource clock,
            BiConsumer<String, RuntimeException> onFailure) {
        this.scaler = scaler;
        this.onFailure = onFailure;
        this.validation = new VpaValidation(gates);
        this.active = active;

        this.clock = clock;
    }

    /** Takes a review's {@code request}, and gives its {@code response}. */
    ObjectNode answer(JsonNode request, Consumer<Decision> journal) {
        ObjectNode response =
                Json.object().put("uid", request.path("uid").asText()).put("allowed", true);
        if (!active.getAsBoolean()
                || !(request.path("object") instanceof ObjectNode object)
                || !Fields.text(request.path("subResource")).isEmpty()) {
            return response;
        }
        String kind = request.at("/kind/kind").asText();
        try {
            if (kind.equals(Kind.POD.kind())
                    && request.path("operation").asText().equals("CREATE")) {
                patch(response, pod(request, object, journal));
            } else if (kind.equals(Kind.VPA.kind())) {
                vpa(request, object, response);
            }
        } catch (RuntimeException e) {
            onFailure.accept(kind.equals(Kind.POD.kind()) ? "pod" : "VPA", e);
        }
        return response;
    }

    private ArrayNode pod(JsonNode request, ObjectNode object, Consumer<Decision> journal) {
        if (request.hasNonNull("namespace") && object.path("metadata") instanceof ObjectNode metadata) {
            metadata.put("namespace", request.path("namespace").asText());
        }
        Pod pod = Pods.read(object);
        // Validation comes after the webhooks, and will refuse two containers of one name.
        boolean valid =
                pod.spec().running().stream().map(Container::name).distinct().count()
                        == pod.spec().running().size();
        VerticalScaler.Admission admission = valid ? scaler.admit(pod).orElse(null) : null;
        if (admission == null) {
            return Json.array();
        }
        Sized sized = admission.sized();
        if (!request.path("dryRun").asBoolean() && !sized.spec().equals(pod.spec())) {
            journal.accept(admission
                    .vpa()
                    .decision(
                            clock.instant(),
                            "admission",
                            Action.ADMIT,
                            VerticalReason.POD_SIZED,
                            "Gave a new pod " + sized.spec().requests()
                                    + (sized.boosted().isEmpty() ? "" : ", with a startup boost")
                                    + sized.caps().stream()
                                            .map(cap -> "; " + cap.message())
                                            .collect(Collectors.joining()))
                    .with("from", pod.spec().requests())
                    .with("to", sized.spec().requests()));
        }
        return PodPatch.admission(object, pod.spec(), admission);
    }

    private void vpa(JsonNode request, ObjectNode object, ObjectNode response) {
        try {
            validation.check(object, request.path("oldObject"));
        } catch (BadInput e) {
            response.put("allowed", false)
                    .putObject("status")
                    .put("code", 400)
                    .put("reason", "BadRequest")
                    .put("message", e.getMessage());
            return;
        }
        if (!object.path("spec").hasNonNull("updatePolicy")) {
            ArrayNode operations = Json.array();
            operations
                    .addObject()
                    .put("op", "add")
                    .put("path", "/spec/updatePolicy")
                    .putObject("value")
                    .put("updateMode", "Recreate");
            patch(response, operations);
        }
    }

    private static void patch(ObjectNode response, ArrayNode operations) {
        if (!operations.isEmpty()) {
            response.put("patchType", "JSONPatch")
                    .put(
                            "patch",
                            Base64.getEncoder()
                                    .encodeToString(operations.toString().getBytes(UTF_8)));
        }
    }
}
