package dev.trimtab.platform.crds;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.platform.cluster.decode.Json;
import java.util.List;

/** A CustomResourceDefinition in {@code deploy/crds}, and the scaler that needs it. */
public record Crd(String name, Scaler scaler) {
    public static final List<Crd> ALL = List.of(
            new Crd("horizontalscalers.trimtab.dev", Scaler.HORIZONTAL),
            new Crd("verticalpodautoscalercheckpoints.autoscaling.k8s.io", Scaler.VERTICAL),
            new Crd("verticalpodautoscalers.autoscaling.k8s.io", Scaler.VERTICAL),
            new Crd("capacitybuffers.autoscaling.x-k8s.io", Scaler.NODES),
            new Crd("resizepolicies.trimtab.dev", Scaler.RESIZER),
            new Crd("estimators.ihpa.ake.cyberagent.co.jp", Scaler.PREDICTIVE),
            new Crd("fittingjobs.ihpa.ake.cyberagent.co.jp", Scaler.PREDICTIVE),
            new Crd("intelligenthorizontalpodautoscalers.ihpa.ake.cyberagent.co.jp", Scaler.PREDICTIVE));

    public ObjectNode definition() {
        return (ObjectNode)
                Json.documents(Shipped.file("crds/" + name + "-v1.yml")).getFirst();
    }

    /** Whether it is needed only under a flag, and so installed only when a watch finds it missing. */
    public boolean onDemand() {
        return scaler == Scaler.NODES;
    }

    /** The others are upstream's kinds, which upstream may have defined. */
    public boolean inOwnGroup() {
        return name.endsWith(".trimtab.dev");
    }
}
