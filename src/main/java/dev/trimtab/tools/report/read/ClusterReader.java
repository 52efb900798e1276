package dev.trimtab.tools.report.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Unreadable;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.core.scheduling.storage.Storage;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.DeviceWatch;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.StorageWatch;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.StorageObjects;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.nodes.group.NodeGroup;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.vertical.live.StoredCheckpoint;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaReader;
import dev.trimtab.scaler.vertical.target.Targets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lists each kind once. A kind that may not be listed everywhere is tried in the namespace that was asked for. */
public final class ClusterReader {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int UNREADABLE_NAMED = 5;

    /** None of them can hold an environment value or a secret. */
    private static final List<String> PLACEMENT =
            List.of("nodeSelector", "affinity", "tolerations", "topologySpreadConstraints");

    private static final Set<String> CLUSTER_WIDE = Set.of(
            "Node",
            "Namespace",
            "PersistentVolume",
            "StorageClass",
            "CSIDriver",
            "CSINode",
            "VolumeAttachment",
            "DeviceClass",
            "ResourceSlice");

    private final ApiServer api;
    private final String namespace;
    private final Consumer<String> missing;
    private final ClusterView view = new ClusterView();
    private final Storage storage = new Storage();
    private final Map<Ref.Id, DeclaredAutoscaler> autoscalers = new HashMap<>();
    private final Map<Ref.Id, Vpa> vpas = new HashMap<>();
    private final ListMultimap<Key, StoredCheckpoint> checkpoints = ArrayListMultimap.create();
    private final Map<Ref.Id, JsonNode> manifests = new HashMap<>();
    private final List<String> refused = new ArrayList<>();
    private final List<String> unreadable = new ArrayList<>();

    /** The namespace is empty for all. {@code missing} takes a sentence for each thing that cannot be read. */
    public ClusterReader(ApiServer api, String namespace, Consumer<String> missing) {
        this.api = api;
        this.namespace = namespace;
        this.missing = missing;
    }

    /** Throws {@link Failure} if there is nothing to report on. */
    public ClusterReading read(Optional<CloudProvider> provider, Instant now) {
        boolean wholeCluster = list(Kind.POD, this::putPod);
        wholeCluster &= list(Kind.NODE, object -> Views.put(view, object));
        for (WorkloadKind kind : WorkloadKind.values()) {
            wholeCluster &= list(Kind.of(kind), this::putWorkload)
                    || !Set.of(WorkloadKind.REPLICA_SET, WorkloadKind.DAEMON_SET)
                            .contains(kind);
        }
        if (view.pods().size() == 0 && manifests.isEmpty() && !refused.isEmpty()) {
            throw new Failure("neither pods nor workloads can be listed"
                    + (namespace.isEmpty()
                            ? "; with rights in one namespace only, name it with -n"
                            : " in namespace " + namespace));
        }
        Stream.of(Kind.NAMESPACE, Kind.LIMIT_RANGE, Kind.QUOTA)
                .forEach(kind -> list(kind, object -> Views.put(view, object)));
        list(Kind.BUDGET, object -> Views.put(view, keep(object)));
        StorageWatch.KINDS.forEach(kind -> list(kind, object -> StorageObjects.put(storage, object)));
        if (view.pods().all().stream()
                .anyMatch(pod -> !pod.spec().resourceClaims().isEmpty())) {
            DeviceWatch.KINDS.forEach(kind -> list(kind, object -> Views.put(view, object)));
        }
        Stream.of(Kind.HORIZONTAL_SCALER, Kind.HPA)
                .forEach(kind -> list(kind, object -> {
                    DeclaredAutoscaler declared = DeclaredAutoscaler.read(kind, keep(object));
                    autoscalers.put(declared.autoscaler().target().id(), declared);
                }));
        list(Kind.VPA, object -> {
            Vpa vpa = new VpaReader(FeatureGates.ALL).read(keep(object));
            vpas.merge(
                    vpa.target().id(),
                    vpa,
                    BinaryOperator.minBy(Comparator.comparing((Vpa each) -> !each.touchesPods())
                            .thenComparing(Vpa::created)));
        });
        list(Kind.VPA_CHECKPOINT, object -> {
            StoredCheckpoint checkpoint = StoredCheckpoint.read(object);
            checkpoints.put(checkpoint.vpa(), checkpoint);
        });
        List<NodeGroup> groups = provider.map(this::groups).orElse(List.of());
        sayWhatIsMissing(wholeCluster);
        return new ClusterReading(now, view, storage, wholeCluster, groups, autoscalers, vpas, checkpoints, manifests);
    }

    private void sayWhatIsMissing(boolean wholeCluster) {
        if (!refused.isEmpty()) {
            missing.accept("These cannot be listed in the whole cluster: " + String.join(", ", refused) + ". "
                    + (wholeCluster
                            ? "They are left out, though they may bear on sizes or keep nodes."
                            : "So the report has no nodes, and adds up the workloads instead."));
        }
        if (!unreadable.isEmpty()) {
            missing.accept(unreadable.size() + " objects cannot be read, and are left out: "
                    + String.join("; ", Iterables.limit(unreadable, UNREADABLE_NAMED)) + ".");
        }
    }

    /** Returns whether all of the kind were listed. One that is not installed has none. */
    private boolean list(Kind kind, Consumer<ObjectNode> each) {
        Consumer<JsonNode> guarded = item -> {
            try {
                each.accept(
                        ((ObjectNode) item).put("apiVersion", kind.apiVersion()).put("kind", kind.kind()));
            } catch (RuntimeException e) {
                Key key = Fields.key(item);
                unreadable.add(kind.kind() + " " + key + " ("
                        + Ascii.truncate(String.valueOf(e.getMessage()), 200, "...") + ")");
                if (kind.equals(Kind.POD)) {
                    view.unreadablePods()
                            .put(
                                    key,
                                    new Unreadable(
                                            kind.ref(key, ""),
                                            "",
                                            item.at("/spec/nodeName").asText("")));
                }
            }
        };
        Query query = Query.all(kind).without(Views.UNREAD);
        Reply reply = api.list(query, guarded);
        if (reply.code() == 0 || reply.code() == 401) {
            throw new Failure("cannot read the cluster at " + api.address() + ": " + reply.problem());
        }
        if (reply.ok() || reply.notFound()) {
            return true;
        }
        refused.add(kind + (reply.code() == 403 ? "" : " (" + reply.problem() + ")"));
        if (!namespace.isEmpty() && !CLUSTER_WIDE.contains(kind.kind())) {
            api.list(query.in(namespace), guarded);
        }
        return false;
    }

    private void putPod(ObjectNode pod) {
        Views.put(view, pod);
        Ref owner = Fields.controller(pod);
        if (owner == null || !Targets.builtIn(owner)) {
            manifests.put(
                    RunningWorkload.ownerOrSelf(owner, Kind.POD.ref(Fields.key(pod), ""))
                            .id(),
                    rules(pod, pod.path("spec")));
        }
    }

    private void putWorkload(ObjectNode workload) {
        Views.put(view, workload);
        Ref owner = Fields.controller(workload);
        if (owner == null || !Targets.builtIn(owner)) {
            JsonNode spec = workload.path("spec");
            ObjectNode rules = rules(
                    workload, (spec.has("jobTemplate") ? spec.at("/jobTemplate/spec") : spec).at("/template/spec"));
            rules.set("strategy", spec.get("strategy"));
            manifests.put(idOf(workload), rules);
        }
    }

    private static ObjectNode rules(JsonNode object, JsonNode podSpec) {
        ObjectNode rules = Json.object();
        rules.putObject("metadata").set("labels", Json.tree(Fields.labels(object)));
        ObjectNode placement = rules.putObject("placement");
        PLACEMENT.stream().filter(podSpec::has).forEach(field -> placement.set(field, podSpec.get(field)));
        return rules;
    }

    private ObjectNode keep(ObjectNode object) {
        manifests.put(idOf(object), object.path("spec"));
        return object;
    }

    private static Ref.Id idOf(JsonNode object) {
        return new Ref.Id(object.path("kind").asText(), Fields.key(object));
    }

    private List<NodeGroup> groups(CloudProvider provider) {
        try (provider) {
            for (Stopwatch waited = Stopwatch.createStarted();
                    provider.waitingFor().isPresent() && waited.elapsed().compareTo(PATIENCE) < 0; ) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            }
            List<NodeGroup> groups = provider.refresh(view.nodes().all());
            groups.stream()
                    .map(group ->
                            Objects.toString(group.problem(), group.prices().problem()))
                    .filter(problem -> !problem.isEmpty())
                    .distinct()
                    .limit(UNREADABLE_NAMED)
                    .forEach(problem -> missing.accept("A node group is not fully known: " + problem + "."));
            return groups;
        } catch (Failure e) {
            missing.accept(
                    "The node groups cannot be read, so nodes are grouped by their labels: " + e.getMessage() + ".");
            return List.of();
        }
    }
}
