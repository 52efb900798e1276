package dev.trimtab.predictive.live.external;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.InstallationOwner;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Patch;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.Source;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.decision.Decision;
import dev.trimtab.decision.Reason;
import dev.trimtab.decision.Scaler;
import dev.trimtab.model.Condition;
import dev.trimtab.model.Key;
import dev.trimtab.pipeline.Pass;
import dev.trimtab.pipeline.Pipelines;
import dev.trimtab.predictive.PredictiveReason;
import dev.trimtab.predictive.live.objects.Ihpa;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.reporting.Journal;
import dev.trimtab.serving.Endpoint;
import dev.trimtab.serving.HttpsServer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds the APIService while an IHPA needs it and nobody else has it, and so settles the route. While an APIService
 * is down no namespace can be deleted, so ours is there no longer than it is of use.
 */
public final class Registration implements Pass<Key> {

    private static final String TOPIC = "route";

    /** The server to register, or why there is none. */
    public sealed interface Offer {
        record Serving(HttpsServer https) implements Offer {}

        record None(String why) implements Offer {}
    }

    private final ApiServer api;
    private final Writes writes;
    private final Journal journal;
    private final Endpoint endpoint;
    private final Offer offer;
    private final Informer<Ihpa> ihpas;
    private final Informer<ApiServiceObject> registered;
    private final InstallationOwner owner;
    private final Reachability reachability = new Reachability();
    private volatile Runnable onChange = () -> {};
    private volatile @Nullable Route route;
    private boolean closed;

    public Registration(
            Cluster cluster,
            Writes writes,
            Journal journal,
            Endpoint endpoint,
            Offer offer,
            InstallationOwner owner,
            Informer<Ihpa> ihpas) {
        this.owner = owner;
        this.api = cluster.api();
        this.writes = writes;
        this.journal = journal;
        this.endpoint = endpoint;
        this.offer = offer;
        this.ihpas = ihpas;
        this.registered = cluster.watch(Query.named(Kinds.API_SERVICE, ApiServiceObject.KEY), ApiServiceObject::read);
    }

    public void start(Pipelines pipelines, Source incumbent, Runnable newOnChange) {
        onChange = newOnChange;
        Pipelines.Builder<Key> pipeline = pipelines
                .<Key>of(Scaler.PREDICTIVE, "external metrics API")
                .on(registered.keys())
                .on(ihpas.changes()
                        .filter(change -> change.before() == null || change.after() == null)
                        .map(_ -> ApiServiceObject.KEY))
                .needs(List.<Source>of(
                        registered, owner, incumbent, () -> ihpas.absent() ? Optional.empty() : ihpas.waitingFor()))
                .atLeastEvery(Duration.ofSeconds(30));
        if (offer instanceof Offer.Serving(HttpsServer https)) {
            pipeline.on(https.caBundleChanges().map(_ -> ApiServiceObject.KEY));
        }
        pipeline.start(this).trigger(ApiServiceObject.KEY);
    }

    /** Empty until it is known, and while there is no IHPA. */
    public Optional<Route> route() {
        return Optional.ofNullable(route);
    }

    @Override
    public synchronized Result run(Key key, Instant now) {
        if (closed) {
            return Result.GONE;
        }
        ApiServiceObject stored = registered.get(ApiServiceObject.KEY).orElse(null);
        if (ihpas.table().size() == 0 && ihpas.unreadable().isEmpty()) {
            route = null;
            journal.forget(
                    Scaler.PREDICTIVE, Decision.wholeScaler(Scaler.PREDICTIVE).id(), TOPIC);
            return withdraw(stored) ? Result.NOTHING : Result.NOTHING.andRetry();
        }
        if (stored != null && !stored.ours(endpoint)) {
            return withoutTwins(now, "Service " + stored.service() + " holds the external metrics API");
        }
        return switch (offer) {
            case Offer.None(String why) -> {
                Result result = withoutTwins(now, why);
                yield withdraw(stored) ? result : result.andRetry();
            }
            case Offer.Serving(HttpsServer https) ->
                serve(https, stored, now).wakeAt(reachability.nextChange().orElse(null));
        };
    }

    /** Removes the APIService for good. */
    public synchronized void close() {
        closed = true;
        route = null;
        Reply reply = api.get(Kinds.API_SERVICE, ApiServiceObject.KEY);
        var _ = withdraw(reply.ok() ? ApiServiceObject.read(reply.body()) : null);
    }

    private Result serve(HttpsServer https, @Nullable ApiServiceObject stored, Instant now) {
        Optional<String> missing = https.registrable().waitingFor();
        if (missing.isPresent()) {
            return withoutTwins(now, missing.get()).andRetry();
        }
        Condition available = stored == null ? null : stored.available();
        Reachability.Withdrawn withdrawn = reachability.judge(available, now).orElse(null);
        if (withdrawn != null) {
            Result result = withoutTwins(
                    now,
                    "the API server cannot reach port " + endpoint.port()
                            + " of Trimtab, which a firewall or NetworkPolicy must allow. The APIService is withdrawn until "
                            + withdrawn.until().truncatedTo(ChronoUnit.SECONDS) + ", after: " + withdrawn.cause());
            return withdraw(stored) ? result : result.andRetry();
        }
        ObjectNode spec = ApiServiceObject.spec(endpoint, https.caBundle());
        Optional<Outcome> failed =
                externalName().or(() -> register(stored, spec)).filter(outcome -> !outcome.done());
        if (failed.isPresent() && failed.get().failedWith(409)) {
            return Result.NOTHING.andRetry();
        }
        if (failed.isPresent()) {
            return withoutTwins(
                            now,
                            "the external metrics API cannot be registered: "
                                    + failed.get().problem())
                    .andRetry();
        }
        // Twins that cannot be read block all scaling down, so none is added before the API has answered.
        if ((available == null || !available.isTrue()) && route != Route.EXTERNAL_METRICS) {
            return available == null || route != null
                    ? Result.NOTHING
                    : withoutTwins(
                            now,
                            "the API server has not reached port " + endpoint.port() + " of Trimtab yet: "
                                    + available.message());
        }
        return take(
                Route.EXTERNAL_METRICS,
                now,
                PredictiveReason.SERVING_EXTERNAL_METRICS,
                "Forecasts reach HPAs as external metrics");
    }

    /** Empty if there was nothing to write. */
    private Optional<Outcome> register(@Nullable ApiServiceObject stored, ObjectNode spec) {
        boolean current =
                stored != null && Patch.difference(stored.spec(), spec).isEmpty();
        if (current && stored != null && owner.settled(stored.owner())) {
            return Optional.empty();
        }
        ObjectNode object = labelled(Kinds.API_SERVICE, ApiServiceObject.KEY);
        if (stored == null) {
            return Optional.of(writes.create(Kinds.API_SERVICE, object.set("spec", spec)));
        }
        object.withObjectProperty("metadata").put("resourceVersion", stored.resourceVersion());
        object.set("spec", Patch.difference(stored.spec(), spec));
        return Optional.of(writes.patch(Kinds.API_SERVICE, ApiServiceObject.KEY, Patch.merge(object)));
    }

    /** From outside the cluster, leads a Service to our host. Empty unless that failed. */
    private Optional<Outcome> externalName() {
        if (!endpoint.external()) {
            return Optional.empty();
        }
        Reply stored = api.get(Kind.SERVICE, endpoint.service());
        if (stored.ok() && stored.body().at("/spec/externalName").asText().equals(endpoint.externalHost())) {
            return Optional.empty();
        }
        if (stored.ok() && !ApiServiceObject.labelledOurs(stored.body())) {
            return Optional.of(new Outcome.Withheld("Service " + endpoint.service() + " is somebody else's"));
        }
        ObjectNode service = labelled(Kind.SERVICE, endpoint.service());
        service.putObject("spec").put("type", "ExternalName").put("externalName", endpoint.externalHost());
        return Optional.of(
                        stored.notFound()
                                ? writes.create(Kind.SERVICE, service)
                                : writes.patch(Kind.SERVICE, endpoint.service(), Patch.merge(service)))
                .filter(outcome -> !outcome.done());
    }

    private boolean withdraw(@Nullable ApiServiceObject stored) {
        if (stored == null || !stored.ours(endpoint)) {
            return true;
        }
        Outcome outcome = writes.delete(Kinds.API_SERVICE, ApiServiceObject.KEY, stored.uid());
        if (outcome.done() && endpoint.external()) {
            Reply service = api.get(Kind.SERVICE, endpoint.service());
            if (service.ok() && ApiServiceObject.labelledOurs(service.body())) {
                var _ = writes.delete(Kind.SERVICE, endpoint.service(), Fields.uid(service.body()));
            }
        }
        return outcome.done() || outcome.failedWith(404);
    }

    private Result withoutTwins(Instant now, String why) {
        return take(
                Route.MIN_REPLICAS,
                now,
                PredictiveReason.RAISING_MIN_REPLICAS,
                "Forecasts reach HPAs through their minReplicas, because " + why);
    }

    private Result take(Route next, Instant now, Reason reason, String message) {
        if (route != next) {
            route = next;
            onChange.run();
        }
        return Result.of(Decision.hold(now, Scaler.PREDICTIVE, Decision.wholeScaler(Scaler.PREDICTIVE), reason, message)
                .onTopic(TOPIC));
    }

    private ObjectNode labelled(Kind kind, Key key) {
        ObjectNode object = kind.blank(key);
        object.withObject("/metadata/labels").put(Endpoint.MANAGED_BY, Endpoint.NAME);
        owner.claim(object);
        return object;
    }
}
