package dev.trimtab.scaler.predictive.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.live.children.Children;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.Basis;
import dev.trimtab.scaler.predictive.publishing.ForecastCurve;
import dev.trimtab.scaler.predictive.publishing.ForecastTable;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.Names;
import dev.trimtab.scaler.predictive.spec.ObjectHeader;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Twin;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The result ConfigMaps: where a fitting image leaves its forecast, and we leave ours for the next leader. */
public final class ResultMaps {
    private static final Duration REACH = Duration.ofDays(2);

    private final ApiServer api;
    private final Writes writes;
    private final ForecastRequests requests;
    private final Children children;

    public ResultMaps(ApiServer api, Writes writes, ForecastRequests requests, Children children) {
        this.api = api;
        this.writes = writes.background();
        this.requests = requests;
        this.children = children;
    }

    /** Changes with the content. Empty for a ConfigMap that is not one of ours, and so not watched. */
    Optional<Long> version(Twin twin) {
        return children.get(Kind.CONFIG_MAP, twin.results()).map(ObjectHeader::digest);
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
    void resume(Twin twin, MetricState track, Instant now) {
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
    boolean write(ForecastRequest request, Twin twin, Knowledge known, Instant now) {
        Optional<ObjectHeader> own = requests.estimatorOf(request, twin)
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
        return !(writes.patch(Kind.CONFIG_MAP, twin.results(), Patch.merge(patch)) instanceof WriteResult.Failed);
    }

    /** Whose forecasts this child holds, or asks to have renewed. */
    public List<Ref.Id> readersOf(ObjectHeader child) {
        if (child.ref().kind().equals(Kind.CONFIG_MAP.kind())) {
            return requests.keptIn(child.key());
        }
        return Optional.ofNullable(child.owner())
                .filter(owner -> owner.kind().equals(PredictiveKinds.CRON_JOB.kind()))
                .flatMap(owner -> children.get(PredictiveKinds.CRON_JOB, owner.key()))
                .map(ObjectHeader::owner)
                .flatMap(fitting -> requests.fittingJobs().get(fitting.key()))
                .map(job -> requests.keptIn(job.results()))
                .orElse(List.of());
    }
}
