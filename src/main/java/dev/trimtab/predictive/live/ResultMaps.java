package dev.trimtab.predictive.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Patch;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.BadInput;
import dev.trimtab.predictive.Basis;
import dev.trimtab.predictive.ForecastCurve;
import dev.trimtab.predictive.ForecastTable;
import dev.trimtab.predictive.Knowledge;
import dev.trimtab.predictive.live.children.Children;
import dev.trimtab.predictive.live.objects.Header;
import dev.trimtab.predictive.live.objects.Names;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Twin;
import dev.trimtab.prometheus.QueryFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The result ConfigMaps: where a fitting image leaves its forecast, and we leave ours for the next leader. */
public final class ResultMaps {
    private static final Duration REACH = Duration.ofDays(2);

    private final ApiServer api;
    private final Writes writes;
    private final Orders orders;
    private final Children children;

    public ResultMaps(ApiServer api, Writes writes, Orders orders, Children children) {
        this.api = api;
        this.writes = writes.background();
        this.orders = orders;
        this.children = children;
    }

    /** Changes with the content. Empty for a ConfigMap that is not one of ours, and so not watched. */
    Optional<Long> version(Twin twin) {
        return children.get(Kind.CONFIG_MAP, twin.results()).map(Header::digest);
    }

    /** Throws {@link QueryFailure}. A ConfigMap that is missing or empty gives no rows. */
    ForecastTable read(Twin twin) {
        Reply reply = api.get(Kind.CONFIG_MAP, twin.results());
        if (!reply.ok() && !reply.notFound()) {
            throw new QueryFailure("cannot read ConfigMap " + twin.results() + ": " + reply.problem());
        }
        try {
            return ResultCsv.read(
                    reply.body().path("data").path(Names.dataKey(twin.metric())).asText(), twin.metric());
        } catch (BadInput e) {
            throw new QueryFailure("the forecast in ConfigMap " + twin.results() + " is refused: " + e.getMessage());
        }
    }

    /** Falls back on the forecast that an earlier leader has left, while there is none of our own. */
    void resume(Twin twin, Track track, Instant now) {
        try {
            ForecastTable rows = read(twin);
            track.learn(known -> {
                Knowledge resumed = known.stored(rows, now);
                return known.basis() instanceof Basis.Trained
                                || resumed.outlook(true, now)
                                        .apply(now, Duration.ZERO)
                                        .isEmpty()
                        ? known
                        : resumed;
            });
        } catch (QueryFailure _) {
            // The status already says why there is no forecast, and the next training replaces the file.
        }
    }

    /** Returns false if it is to be tried again, as when the ConfigMap is not there yet. */
    boolean write(Order order, Twin twin, Knowledge known, Instant now) {
        Optional<Header> own = orders.estimatorOf(order, twin)
                .flatMap(estimator -> children
                        .of(Kind.CONFIG_MAP, estimator.header().ref())
                        .stream()
                        .filter(map -> map.key().equals(twin.results()))
                        .findFirst());
        if (own.isEmpty()) {
            return false;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", own.get().ref().uid());
        patch.putObject("data")
                .put(
                        Names.dataKey(twin.metric()),
                        ResultCsv.write(
                                ForecastCurve.rows(known, twin.estimation().raw(), now, REACH), twin.metric()));
        return !(writes.patch(Kind.CONFIG_MAP, twin.results(), Patch.merge(patch)) instanceof Outcome.Failed);
    }
}
