package dev.trimtab.platform.actuation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.decode.Json;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;

/** Owner references, by which we tell what we may overwrite, and the garbage collector what to remove. */
public final class Ownership {
    private Ownership() {}

    /** Makes the owner the object's controller, and its only owner. */
    public static void claim(ObjectNode object, Ref owner) {
        object.withObjectProperty("metadata").putArray("ownerReferences").add(Json.tree(reference(owner)));
    }

    public static OwnerReference reference(Ref controller) {
        return new OwnerReferenceBuilder()
                .withApiVersion(controller.apiVersion())
                .withKind(controller.kind())
                .withName(controller.key().name())
                .withUid(controller.uid())
                .withController(true)
                .build();
    }

    /** By UID alone, since other controllers have misspelt the kind. */
    public static boolean holds(Ref owner, JsonNode object) {
        return object.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(reference -> reference.path("uid").asText().equals(owner.uid()));
    }
}
