package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Sets;
import dev.trimtab.api.vertical.AutoscalerSpec;
import dev.trimtab.api.vertical.VerticalPodAutoscaler;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Namespace;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Workload;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.platform.pipeline.Pass;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.scaler.vertical.AutomaticVpas;
import dev.trimtab.scaler.vertical.AutomaticVpas.Step;
import dev.trimtab.scaler.vertical.spec.VerticalLabel;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.spec.Vpa;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the VPAs that the label {@code trimtab.dev/vertical} calls for. A pass is for one namespace. */
public final class LabelPasses {
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final ScalerContext context;
    private final VerticalLiveConfig live;
    private final String recommender;
    private final Informer<Vpa> vpas;
    private final Informer<Namespace> namespaces;
    private final Table<Vpa>.Index<String> vpasByNamespace;
    private final List<Table<Workload>.Index<String>> workloadsByNamespace;

    /** By namespace, the workloads of which a warning stands. */
    private final Map<String, Set<Ref.Id>> warned = new ConcurrentHashMap<>();

    public LabelPasses(ScalerContext context, VerticalLiveConfig live, String recommender, Informer<Vpa> vpas) {
        this.context = context;
        this.live = live;
        this.recommender = recommender;
        this.vpas = vpas;
        namespaces = context.cluster().namespaces();
        vpasByNamespace = vpas.table().index(vpa -> vpa.key().namespace());
        workloadsByNamespace = context.cluster().allWorkloads().stream()
                .map(informer -> informer.table()
                        .<String>index(workload -> AutomaticVpas.topmost(workload)
                                ? workload.ref().key().namespace()
                                : null))
                .toList();
    }

    /** The namespaces in which something has changed that bears on the label. */
    public Multi<String> due() {
        Multi<Key> workloads = Broadcast.merged(context.cluster().allWorkloads().stream()
                        .map(Informer::changes)
                        .toList())
                .filter(change -> change.alters(Workload::labels) && AutomaticVpas.topmost(change.latest()))
                .map(Change::key);
        Multi<Key> ofVpas = vpas.changes()
                .filter(change -> change.alters(vpa -> List.of(vpa.generation(), vpa.automatic())))
                .map(Change::key);
        return Pipelines.merge(
                namespaces.keys().map(Key::name), workloads.map(Key::namespace), ofVpas.map(Key::namespace));
    }

    public Pass.Result run(String name, Optional<String> standingDown, Instant now) {
        Namespace namespace = namespaces
                .get(Key.clusterWide(name))
                .filter(_ -> live.serves(name))
                .orElse(null);
        List<Step> steps = namespace == null
                ? List.of()
                : new AutomaticVpas(live.gates())
                        .of(
                                namespace,
                                workloadsByNamespace.stream()
                                        .flatMap(index -> index.get(name).stream())
                                        .toList(),
                                vpasByNamespace.get(name),
                                vpas.unreadable().stream()
                                        .map(vpa -> vpa.object().key())
                                        .filter(key -> key.namespace().equals(name))
                                        .findFirst());
        Optional<String> held = standingDown.or(context.cluster()::staleness);
        List<Decision> decisions = steps.stream()
                .flatMap(step -> held.isPresent() ? Stream.empty() : carryOut(step, now).stream())
                .toList();

        Set<Ref.Id> warnings = decisions.stream()
                .filter(decision -> decision.action() == Action.HOLD)
                .map(decision -> decision.subject().id())
                .collect(Collectors.toSet());
        Sets.difference(
                        Objects.requireNonNullElse(
                                warnings.isEmpty() ? warned.remove(name) : warned.put(name, warnings), Set.of()),
                        warnings)
                .forEach(workload -> context.journal().forget(Scaler.VERTICAL, workload, AutomaticVpas.TOPIC));
        return steps.isEmpty()
                ? Pass.Result.GONE
                : Pass.Result.of(decisions)
                        .wakeAt(context.journal().observing(Scaler.VERTICAL) ? null : now.plus(RETRY));
    }

    private Optional<Decision> carryOut(Step step, Instant now) {
        Writes writes = context.writes().background();
        return switch (step) {
            case Step.Hold(Ref workload, String why) -> Optional.of(notFollowed(workload, why, now));
            case Step.Create(Ref workload, String mode) ->
                outcome(
                        writes.create(Kind.VPA, vpa(workload, mode)),
                        workload,
                        VerticalReason.VPA_CREATED,
                        "Creating VPA " + VerticalLabel.vpaFor(workload).name() + " in mode " + mode + ", as the label "
                                + VerticalLabel.KEY + " asks",
                        now);
            case Step.SetMode(Vpa vpa, String mode) -> {
                ObjectNode patch = Json.object();
                patch.putObject("metadata").put("resourceVersion", vpa.version());
                patch.withObject("/spec/updatePolicy").put("updateMode", mode);
                yield outcome(
                        writes.patch(Kind.VPA, vpa.key(), Patch.merge(patch)),
                        vpa.target(),
                        VerticalReason.VPA_UPDATED,
                        "Setting the mode of VPA " + vpa.key().name() + " to " + mode,
                        now);
            }
            case Step.Remove(Vpa vpa, String why) ->
                outcome(
                        writes.delete(Kind.VPA, vpa.key(), vpa.ref().uid()),
                        vpa.target(),
                        VerticalReason.VPA_REMOVED,
                        "Removing VPA " + vpa.key().name() + ", since " + why,
                        now);
        };
    }

    /** A conflict, or a VPA that has gone, means that the watch has yet to show an earlier write. */
    private static Optional<Decision> outcome(
            WriteResult result, Ref workload, VerticalReason reason, String message, Instant now) {
        if (result.failedWith(409) || (result.failedWith(404) && reason != VerticalReason.VPA_CREATED)) {
            return Optional.empty();
        }
        return Optional.of(
                result instanceof WriteResult.Failed
                        ? notFollowed(workload, result.problem(), now)
                        : Decision.of(now, Scaler.VERTICAL, workload, Action.RECONCILE, reason, message)
                                .onTopic("automatic")
                                .asEvent());
    }

    private static Decision notFollowed(Ref workload, String why, Instant now) {
        return Decision.hold(
                        now,
                        Scaler.VERTICAL,
                        workload,
                        VerticalReason.LABEL_NOT_FOLLOWED,
                        "The label " + VerticalLabel.KEY + " is not followed: " + why)
                .onTopic(AutomaticVpas.TOPIC)
                .asWarning();
    }

    /** The workload owns it, so that it goes with the workload. */
    private VerticalPodAutoscaler vpa(Ref workload, String mode) {
        VerticalPodAutoscaler vpa = new VerticalPodAutoscaler();
        vpa.setMetadata(Metadata.of(VerticalLabel.vpaFor(workload))
                .addToLabels(VerticalLabel.MARK, "true")
                .addNewOwnerReference()
                .withApiVersion(workload.apiVersion())
                .withKind(workload.kind())
                .withName(workload.key().name())
                .withUid(workload.uid())
                .endOwnerReference()
                .build());
        vpa.setSpec(new AutoscalerSpec(
                new AutoscalerSpec.TargetRef(
                        workload.apiVersion(), workload.kind(), workload.key().name()),
                recommender.equals(Vpa.DEFAULT_RECOMMENDER)
                        ? null
                        : List.of(new AutoscalerSpec.RecommenderName(recommender)),
                new AutoscalerSpec.Updates(
                        Json.bind(TextNode.valueOf(mode), AutoscalerSpec.Mode.class), null, null, null),
                null,
                null));
        return vpa;
    }
}
