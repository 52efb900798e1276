package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.predictive.live.external.ApiServiceObject;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What matters of a cluster or of a set of manifests. As with {@code kubectl apply}, a later object replaces its namesake. */
public final class Inventory {
    private static final List<Kind> WORKLOADS = Stream.of(
                    WorkloadKind.DEPLOYMENT, WorkloadKind.STATEFUL_SET, WorkloadKind.DAEMON_SET)
            .map(Kind::of)
            .toList();

    private final Map<Ref.Id, List<Installed>> programs = new LinkedHashMap<>();
    private final Map<Ref.Id, JsonNode> scalers = new LinkedHashMap<>();
    private final List<Finding> unread = new ArrayList<>();
    private final List<String> running = new ArrayList<>();
    private @Nullable Key externalMetricsHolder;

    /** Only reads. A kind that may not be listed is reported, and stops no other. */
    public static Inventory of(ApiServer api, Instant now) {
        Inventory inventory = new Inventory();
        List<Query> queries = new ArrayList<>();
        Stream.concat(WORKLOADS.stream(), Scalers.KINDS.stream())
                .map(Query::all)
                .forEach(queries::add);
        queries.add(Query.all(Kind.POD));
        queries.add(Query.named(PredictiveKinds.API_SERVICE, ApiServiceObject.KEY));
        RunningPrograms census = new RunningPrograms(api, now);
        for (Query query : queries) {
            Kind kind = query.kind();
            Reply reply = api.list(query, item -> {
                inventory.add(
                        ((ObjectNode) item).put("apiVersion", kind.apiVersion()).put("kind", kind.kind()));
                census.see(kind, item);
            });
            if (reply.code() == 0 || reply.code() == 401) {
                throw new Failure("cannot read the cluster at " + api.address() + ": " + reply.problem());
            }
            // RBAC also refuses a kind that is not installed, and most clusters have no KEDA.
            boolean absent = reply.notFound()
                    || (kind.equals(ScaledObjects.KIND)
                            && api.get(Kind.root(kind.apiVersion())).notFound());
            if (!reply.ok() && !absent) {
                inventory.couldNotRead(kind.toString(), reply.problem());
            }
        }
        inventory.running.addAll(census.running());
        return inventory;
    }

    /** Throws {@link BadInput} for what is no Kubernetes object. Kinds that do not matter are dropped. */
    void add(JsonNode document) {
        if (!(document instanceof ObjectNode object) || !object.path("kind").isTextual()) {
            throw new BadInput("not a Kubernetes object: it has no kind");
        }
        String kind = object.path("kind").asText();
        boolean scaler = Scalers.KINDS.stream().map(Kind::kind).anyMatch(kind::equals);
        if (scaler || WORKLOADS.stream().map(Kind::kind).anyMatch(kind::equals) || standsAlone(object)) {
            if (Fields.key(object).name().isEmpty()) {
                throw new BadInput("this " + kind + " has no metadata.name");
            }
            if (Fields.key(object).namespace().isEmpty()) {
                object.withObjectProperty("metadata").put("namespace", "default");
            }
            Ref.Id id = new Ref.Id(kind, Fields.key(object));
            if (scaler) {
                scalers.put(id, object);
            } else {
                programs.compute(
                        id,
                        (_, _) -> Optional.of(Installed.in(object).toList())
                                .filter(found -> !found.isEmpty())
                                .orElse(null));
            }
        } else if (kind.equals(PredictiveKinds.API_SERVICE.kind())
                && Fields.key(object).name().equals(ApiServiceObject.KEY.name())) {
            ApiServiceObject registered = ApiServiceObject.read(object);
            externalMetricsHolder = registered.oursInAnyNamespace() ? null : registered.service();
        }
    }

    void couldNotRead(String what, String why) {
        unread.add(Finding.refused(what, why));
    }

    List<Installed> programs() {
        return programs.values().stream().flatMap(List::stream).toList();
    }

    Collection<JsonNode> scalers() {
        return scalers.values();
    }

    List<String> running() {
        return running;
    }

    List<Finding> unread() {
        return unread;
    }

    Optional<Key> externalMetricsHolder() {
        return Optional.ofNullable(externalMetricsHolder);
    }

    /** A pod that no workload stands for. */
    private static boolean standsAlone(JsonNode object) {
        Ref controller = Fields.controller(object);
        return object.path("kind").asText().equals(Kind.POD.kind())
                && (controller == null || controller.kind().equals(Kind.NODE.kind()));
    }
}
