package dev.trimtab.platform.actuation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.Reply;

/** What became of a write. */
public sealed interface WriteResult {
    /** The API server took it, and answered with this object. */
    record Done(JsonNode object) implements WriteResult {}

    /** It was not sent: we only observe, or do not lead. */
    record Withheld(String why) implements WriteResult {}

    /** It was refused, or no answer came. */
    record Failed(Reply reply) implements WriteResult {}

    default boolean done() {
        return this instanceof Done;
    }

    default boolean failedWith(int code) {
        return this instanceof Failed(Reply reply) && reply.code() == code;
    }

    /** Why it was not done; empty if it was. */
    default String problem() {
        return switch (this) {
            case Done _ -> "";
            case Withheld(String why) -> why;
            case Failed(Reply reply) -> reply.problem();
        };
    }
}
