package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** What becomes of the objects that only Trimtab serves, once it has stopped. */
final class HandBack {
    private static final String REASON = "NoController";

    private HandBack() {}

    /** Says in its status that nothing serves the object. Its last conditions would go on saying that all is well. */
    static CleanupStep unserved(Kind kind, JsonNode object, Instant now) {
        boolean replicas = kind.equals(Kind.HORIZONTAL_SCALER);
        String target = target(object.at(replicas ? "/spec/scaleTargetRef" : "/spec/targetRef"));
        String what = replicas
                ? "nothing scales " + target + " now; --to-hpas turns it into an HPA"
                : "nothing sizes " + target + " now; restore its nanny";
        if (object.at("/status/conditions/0/reason").asText().equals(REASON)) {
            return new CleanupStep.Leave(what);
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", Fields.resourceVersion(object));
        for (String type : replicas ? List.of("AbleToScale", "ScalingActive") : List.of("Active")) {
            patch.withArray("/status/conditions")
                    .addObject()
                    .put("type", type)
                    .put("status", "False")
                    .put("reason", REASON)
                    .put("message", "Trimtab has been stopped")
                    .put(
                            "lastTransitionTime",
                            now.truncatedTo(ChronoUnit.SECONDS).toString());
        }
        return new CleanupStep.EditStatus(Patch.merge(patch), "marked as unserved: " + what);
    }

    /** A target must not get a second HPA, since Kubernetes then stops both. */
    static CleanupStep asHpa(JsonNode scaler, List<JsonNode> hpas) {
        Key key = Fields.key(scaler);
        String target = target(scaler.at("/spec/scaleTargetRef"));
        Optional<JsonNode> existing = hpas.stream()
                .filter(hpa -> Fields.key(hpa).namespace().equals(key.namespace())
                        && target(hpa.at("/spec/scaleTargetRef")).equals(target))
                .findFirst();
        if (existing.isPresent()) {
            return new CleanupStep.Leave(
                    target + " has HPA " + Fields.key(existing.get()).name() + " already");
        }
        JsonNode spec = scaler.path("spec");
        if (!spec.path("schedules").isEmpty()
                || spec.has("fallback")
                || spec.path("metrics").valueStream().anyMatch(metric -> metric.has("prometheus"))) {
            return new CleanupStep.Leave("nothing scales " + target
                    + " now, since an HPA can have no query, schedule or fallback; remove those and run this again");
        }
        ObjectNode hpa = Kind.HPA.blank(key).set("spec", spec);
        Fields.labels(scaler).forEach(hpa.withObject("/metadata/labels")::put);
        Fields.annotations(scaler).forEach(hpa.withObject("/metadata/annotations")::put);
        return new CleanupStep.Replace(Kind.HPA, hpa);
    }

    private static String target(JsonNode reference) {
        return reference.path("kind").asText() + " " + reference.path("name").asText();
    }
}
