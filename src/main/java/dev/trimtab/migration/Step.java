package dev.trimtab.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.actuation.Patch;
import dev.trimtab.cluster.Kind;

/** What cleaning up does to one object. Each text is a phrase that follows the object's name. */
sealed interface Step {
    record Delete() implements Step {}

    record Edit(Patch patch, String what) implements Step {}

    record EditStatus(Patch patch, String what) implements Step {}

    /** The object goes only once its successor exists. */
    record Replace(Kind kind, JsonNode successor) implements Step {}

    record Leave(String why) implements Step {}
}
