package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.cluster.Kind;

/** What cleaning up does to one object. Each text is a phrase that follows the object's name. */
sealed interface CleanupStep {
    record Delete() implements CleanupStep {}

    record Edit(Patch patch, String what) implements CleanupStep {}

    record EditStatus(Patch patch, String what) implements CleanupStep {}

    /** The object goes only once its successor exists. */
    record Replace(Kind kind, JsonNode successor) implements CleanupStep {}

    record Leave(String why) implements CleanupStep {}
}
