package dev.trimtab.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Key;
import dev.trimtab.predictive.live.external.ApiServiceObject;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.serving.Endpoint;
import org.jboss.logging.Logger;

/**
 * Removes the webhook or the APIService of a scaler that acted before and has been turned off. Their routes are no
 * longer served, and an APIService that does not answer keeps every namespace from being deleted.
 */
record Withdrawal(Services services) implements Runnable {
    private static final Logger LOG = Logger.getLogger(Withdrawal.class);

    @Override
    public void run() {
        if (!services.config().acts(Scaler.VERTICAL)) {
            remove(
                    Kind.MUTATING_WEBHOOKS,
                    Key.clusterWide(Endpoint.NAME),
                    "/webhooks/0/clientConfig/service/namespace");
        }
        if (!services.config().acts(Scaler.PREDICTIVE)) {
            remove(Kinds.API_SERVICE, ApiServiceObject.KEY, "/spec/service/namespace");
        }
    }

    private void remove(Kind kind, Key key, String serviceNamespace) {
        JsonNode stored = services.cluster().api().get(kind, key).body();
        if (ApiServiceObject.labelledOurs(stored)
                && stored.at(serviceNamespace).asText().equals(services.config().namespace())) {
            Outcome outcome = services.writes().delete(kind, key, Fields.uid(stored));
            LOG.infof(
                    "%s %s belongs to a scaler that no longer acts: %s",
                    kind.kind(), key, outcome.done() ? "deleted" : outcome.problem());
        }
    }
}
