package dev.trimtab.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.scaler.predictive.live.external.ApiServiceObject;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import org.jboss.logging.Logger;

/**
 * Removes the webhook or the APIService of a scaler that acted before and has been turned off. Their routes are no
 * longer served, and an APIService that does not answer keeps every namespace from being deleted.
 */
record Withdrawal(ScalerContext context) implements Runnable {
    private static final Logger LOG = Logger.getLogger(Withdrawal.class);

    @Override
    public void run() {
        if (!context.config().acts(Scaler.VERTICAL)) {
            remove(
                    Kind.MUTATING_WEBHOOKS,
                    Key.clusterWide(Endpoint.NAME),
                    "/webhooks/0/clientConfig/service/namespace");
        }
        if (!context.config().acts(Scaler.PREDICTIVE)) {
            remove(PredictiveKinds.API_SERVICE, ApiServiceObject.KEY, "/spec/service/namespace");
        }
    }

    private void remove(Kind kind, Key key, String serviceNamespace) {
        JsonNode stored = context.cluster().api().get(kind, key).body();
        if (ApiServiceObject.labelledOurs(stored)
                && stored.at(serviceNamespace).asText().equals(context.config().namespace())) {
            WriteResult outcome = context.writes().delete(kind, key, Fields.uid(stored));
            LOG.infof(
                    "%s %s belongs to a scaler that no longer acts: %s",
                    kind.kind(), key, outcome.done() ? "deleted" : outcome.problem());
        }
    }
}
