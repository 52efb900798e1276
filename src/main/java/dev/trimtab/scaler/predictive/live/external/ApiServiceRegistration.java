package dev.trimtab.scaler.predictive.live.external;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Condition;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.InstallationOwner;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.platform.serving.HttpsServer;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import io.fabric8.kubernetes.api.model.APIServiceBuilder;
import io.fabric8.kubernetes.api.model.APIServiceSpec;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.smallrye.mutiny.Multi;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds the APIService while an IHPA needs it and nobody else has it, and so settles the route. While an APIService
 * is down no namespace can be deleted, so ours is there no longer than it is of use.
 */
public final class ApiServiceRegistration implements Pass<Key> {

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
    private final Broadcast<Route> routeChanges = new Broadcast<>();
    private volatile @Nullable Route route;
    private boolean closed;

    public ApiServiceRegistration(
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
        this.registered =
                cluster.watch(Query.named(PredictiveKinds.API_SERVICE, ApiServiceObject.KEY), ApiServiceObject::read);
    }

    public Multi<Key> triggers() {
        return Pipelines.merge(
                registered.keys(),
                ihpas.changes().filter(Change::addsOrRemoves).map(_ -> ApiServiceObject.KEY),
                offer instanceof Offer.Serving(HttpsServer https)
                        ? https.caBundleChanges().map(_ -> ApiServiceObject.KEY)
                        : Multi.createFrom().empty(),
                Multi.createFrom().item(ApiServiceObject.KEY));
    }

    public Source sources() {
        return Source.all(List.of(registered, owner, () -> ihpas.absent() ? Optional.empty() : ihpas.waitingFor()));
    }

    /** The route, whenever it becomes another. */
    public Multi<Route> routeChanges() {
        return routeChanges.stream();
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
        Reply reply = api.get(PredictiveKinds.API_SERVICE, ApiServiceObject.KEY);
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
        APIServiceSpec spec = ApiServiceObject.spec(endpoint, https.caBundle());
        Optional<WriteResult> failed =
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
    private Optional<WriteResult> register(@Nullable ApiServiceObject stored, APIServiceSpec spec) {
        ObjectMetaBuilder metadata = labelled(ApiServiceObject.KEY);
        if (stored == null) {
            return Optional.of(writes.create(
                    PredictiveKinds.API_SERVICE,
                    new APIServiceBuilder()
                            .withMetadata(metadata.build())
                            .withSpec(spec)
                            .build()));
        }
        ObjectNode changes = Patch.difference(stored.spec(), Json.tree(spec));
        if (changes.isEmpty() && owner.settled(stored.owner())) {
            return Optional.empty();
        }
        ObjectNode patch = Json.object().set("spec", changes);
        patch.set(
                "metadata",
                Json.tree(metadata.withResourceVersion(stored.resourceVersion()).build()));
        return Optional.of(writes.patch(PredictiveKinds.API_SERVICE, ApiServiceObject.KEY, Patch.merge(patch)));
    }

    /** From outside the cluster, leads a Service to our host. Empty unless that failed. */
    private Optional<WriteResult> externalName() {
        if (!endpoint.external()) {
            return Optional.empty();
        }
        Reply stored = api.get(Kind.SERVICE, endpoint.service());
        if (stored.ok() && stored.body().at("/spec/externalName").asText().equals(endpoint.externalHost())) {
            return Optional.empty();
        }
        if (stored.ok() && !ApiServiceObject.labelledOurs(stored.body())) {
            return Optional.of(new WriteResult.Withheld("Service " + endpoint.service() + " is somebody else's"));
        }
        Service service = new ServiceBuilder()
                .withMetadata(labelled(endpoint.service()).build())
                .withNewSpec()
                .withType("ExternalName")
                .withExternalName(endpoint.externalHost())
                .endSpec()
                .build();
        return Optional.of(
                        stored.notFound()
                                ? writes.create(Kind.SERVICE, service)
                                : writes.patch(Kind.SERVICE, endpoint.service(), Patch.merge(Json.tree(service))))
                .filter(outcome -> !outcome.done());
    }

    private boolean withdraw(@Nullable ApiServiceObject stored) {
        if (stored == null || !stored.ours(endpoint)) {
            return true;
        }
        WriteResult outcome = writes.delete(PredictiveKinds.API_SERVICE, ApiServiceObject.KEY, stored.uid());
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
            routeChanges.send(next);
        }
        return Result.of(Decision.hold(now, Scaler.PREDICTIVE, Decision.wholeScaler(Scaler.PREDICTIVE), reason, message)
                .onTopic(TOPIC));
    }

    private ObjectMetaBuilder labelled(Key key) {
        return owner.metadata(key).addToLabels(Endpoint.MANAGED_BY, Endpoint.NAME);
    }
}
