package dev.trimtab.api.predictive;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** A kind of Intelligent HPA's API group. */
@RegisterForReflection
@JsonIgnoreProperties(ignoreUnknown = true)
public interface IhpaResource extends Namespaced {
    String GROUP = "ihpa.ake.cyberagent.co.jp";
    String VERSION = "v1beta2";
}
