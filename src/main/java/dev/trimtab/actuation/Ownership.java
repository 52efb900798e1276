package dev.trimtab.actuation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.model.Ref;

/** Owner references, by which we tell what we may overwrite, and the garbage collector what to remove. */
public final class Ownership {
    private Ownership() {}

    /** Makes the owner the object's controller, and its only owner. */
    public static void claim(ObjectNode object, Ref owner) {
        object.withObjectProperty("metadata")
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", owner.apiVersion())
                .put("kind", owner.kind())
                .put("name", owner.key().name())
                .put("uid", owner.uid())
                .put("controller", true);
    }

    /** By UID alone, since other controllers have misspelt the kind. */
    public static boolean holds(Ref owner, JsonNode object) {
        return object.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(reference -> reference.path("uid").asText().equals(owner.uid()));
    }
}
