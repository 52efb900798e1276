package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.quarkus.runtime.annotations.RegisterForReflection;

/**
 * The operator SDK's informer stops for good at the first object that it cannot bind. So it binds metadata alone, and
 * each spec is decoded apart from all others.
 */
@RegisterForReflection
@JsonIgnoreProperties(ignoreUnknown = true)
public interface IhpaResource extends Namespaced {
    String GROUP = "ihpa.ake.cyberagent.co.jp";
    String VERSION = "v1beta2";

    @JsonSetter("spec")
    default void skipSpec(JsonNode unread) {}

    @JsonSetter("status")
    default void skipStatus(JsonNode unread) {}
}
