package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.NodeShapes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.InstallationOwner;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.platform.serving.HttpsServer;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfigurationBuilder;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Our MutatingWebhookConfiguration: every replica watches it, and the leader keeps it as it should be. */
public final class WebhookRegistration {
    public static final Key KEY = Key.clusterWide(Endpoint.NAME);

    private static final String SHAPES = "trimtab.dev/addable-nodes";
    /** The API server learns of a new configuration through a watch of its own. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    record Stored(
            JsonNode webhooks,
            boolean labelled,
            @Nullable Ref owner,
            String shapesText,
            List<NodeShapes.Shape> shapes) {
        static Stored read(JsonNode object) {
            String shapes = object.at("/metadata/annotations").path(SHAPES).asText();
            return new Stored(
                    object.path("webhooks"),
                    Endpoint.NAME.equals(Fields.labels(object).get(Endpoint.MANAGED_BY)),
                    Fields.controller(object),
                    shapes,
                    ShapesJson.read(shapes));
        }
    }

    /** Some managed clusters add to a configuration's selectors. What they make of ours counts as ours. */
    private record Accepted(JsonNode wanted, JsonNode stored, Instant effective) {}

    private final Informer<Stored> stored;
    private final HttpsServer https;
    private final VerticalLiveConfig config;
    private final Writes writes;
    private final InstallationOwner owner;
    private final InstantSource clock;
    private volatile @Nullable Accepted accepted;
    private volatile String failure = "";

    WebhookRegistration(
            Cluster cluster,
            HttpsServer https,
            VerticalLiveConfig config,
            Writes writes,
            InstallationOwner owner,
            InstantSource clock) {
        this.owner = owner;
        this.stored = cluster.watch(Query.named(Kind.MUTATING_WEBHOOKS, KEY), Stored::read);
        this.https = https;
        this.config = config;
        this.writes = writes;
        this.clock = clock;
    }

    public List<Source> needs() {
        return List.of(https.registrable(), stored, owner);
    }

    public Multi<Key> triggers() {
        return Broadcast.merged(List.of(
                stored.keys(),
                https.caBundleChanges().map(_ -> KEY),
                Multi.createFrom().item(KEY)));
    }

    List<NodeShapes.Shape> publishedShapes() {
        return stored.get(KEY).map(Stored::shapes).orElse(List.of());
    }

    /** Why the API server would not call us for a new pod, if it would not. */
    Optional<String> problem() {
        Accepted last = accepted;
        boolean registered = last != null
                && !last.effective().isAfter(clock.instant())
                && stored.get(KEY)
                        .filter(current -> current.webhooks().equals(last.stored()))
                        .isPresent();
        return registered
                ? Optional.empty()
                : Optional.of("the webhook is not registered, so its replacement would not be sized"
                        + https.registrable()
                                .waitingFor()
                                .or(() -> Optional.of(failure))
                                .filter(why -> !why.isEmpty())
                                .map(why -> ": " + why)
                                .orElse(""));
    }

    public Pass.Result reconcile(List<NodeShapes.Shape> shapes, Instant now) {
        List<MutatingWebhook> entries = new Webhooks(https.endpoint(), https.caBundle(), config).entries();
        JsonNode wanted = Json.tree(entries);
        String shapesText = ShapesJson.write(shapes);
        Stored current = stored.get(KEY).orElse(null);
        Accepted last = accepted;
        if (last == null && current != null && current.webhooks().equals(wanted)) {
            last = new Accepted(wanted, wanted, now);
            accepted = last;
        }
        boolean inForce = last != null
                && current != null
                && last.wanted().equals(wanted)
                && last.stored().equals(current.webhooks());
        if (inForce
                && current != null
                && current.labelled()
                && owner.settled(current.owner())
                && current.shapesText().equals(shapesText)) {
            return Pass.Result.NOTHING;
        }
        MutatingWebhookConfiguration object = new MutatingWebhookConfigurationBuilder()
                .withMetadata(owner.metadata(KEY)
                        .addToLabels(Endpoint.MANAGED_BY, Endpoint.NAME)
                        .addToAnnotations(SHAPES, shapesText)
                        .build())
                .withWebhooks(entries)
                .build();
        WriteResult outcome = current == null
                ? writes.create(Kind.MUTATING_WEBHOOKS, object)
                : writes.patch(Kind.MUTATING_WEBHOOKS, KEY, Patch.merge(Json.tree(object)));
        failure = outcome.problem();
        if (!(outcome instanceof WriteResult.Done(JsonNode written))) {
            return Pass.Result.of(decision(
                            now,
                            Action.HOLD,
                            VerticalReason.WEBHOOK_NOT_REGISTERED,
                            "Cannot register the webhook, so no pod is evicted: " + failure))
                    .andRetry();
        }
        if (inForce) {
            return Pass.Result.NOTHING;
        }
        accepted =
                new Accepted(wanted, written.path("webhooks"), clock.instant().plus(SETTLING));
        return Pass.Result.of(decision(
                now,
                Action.RECONCILE,
                VerticalReason.WEBHOOK_REGISTERED,
                (current == null ? "Created " : "Updated ") + Kind.MUTATING_WEBHOOKS.kind() + " " + KEY));
    }

    private static Decision decision(Instant now, Action action, VerticalReason reason, String message) {
        return Decision.of(now, Scaler.VERTICAL, Decision.wholeScaler(Scaler.VERTICAL), action, reason, message)
                .onTopic("webhook");
    }
}
