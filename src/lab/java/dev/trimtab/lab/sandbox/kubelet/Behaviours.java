package dev.trimtab.lab.sandbox.kubelet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds each pod's workload, and so its {@link Behaviour}. The pod's own annotations win. */
public final class Behaviours {
    private static final List<Kind> WORKLOADS = Stream.of(
                    WorkloadKind.DEPLOYMENT,
                    WorkloadKind.REPLICA_SET,
                    WorkloadKind.STATEFUL_SET,
                    WorkloadKind.DAEMON_SET,
                    WorkloadKind.JOB,
                    WorkloadKind.REPLICATION_CONTROLLER)
            .map(Kind::of)
            .toList();

    /** The top of a pod's chain of controllers, which for a bare pod is the pod. */
    public record Owner(String uid, @Nullable Ref controller, Behaviour behaviour) {
        static Owner of(JsonNode object) {
            return new Owner(Fields.uid(object), Fields.controller(object), Behaviour.of(object));
        }
    }

    private final ApiServer api;
    private final Map<String, Informer<Owner>> informers = new HashMap<>();
    private final Set<String> complaints = ConcurrentHashMap.newKeySet();

    public Behaviours(Cluster cluster) {
        this.api = cluster.api();
        WORKLOADS.forEach(kind -> informers.put(kind.kind(), cluster.watch(Query.all(kind), Owner::of)));
    }

    public Behaviour of(JsonNode pod) {
        return workload(pod).behaviour().overriddenBy(Behaviour.of(pod));
    }

    /** Only the top counts: a Deployment copies annotations to its ReplicaSets, and never takes them away. */
    public Owner workload(JsonNode pod) {
        Owner top = Owner.of(pod);
        for (int depth = 0; depth < 3; depth++) {
            top = Optional.ofNullable(top.controller()).flatMap(this::find).orElse(top);
        }
        return top;
    }

    /** Tells the user, once, of an annotation that cannot be read. */
    public void complain(JsonNode pod, BadInput fault) {
        if (complaints.add(workload(pod).uid() + fault.getMessage())) {
            System.err.println("sandbox: pod " + Fields.key(pod) + ": " + fault.getMessage());
        }
    }

    /** Calls the listener with the namespace of each workload whose behaviour changes. */
    void onChange(Consumer<String> listener) {
        informers
                .values()
                .forEach(informer -> informer.listen(change -> {
                    if (change.before() != null && change.after() != null) {
                        listener.accept(change.key().namespace());
                    }
                }));
    }

    private Optional<Owner> find(Ref ref) {
        Informer<Owner> informer = informers.get(ref.kind());
        if (informer == null) {
            return Optional.empty();
        }
        // The watch of pods can be ahead of that of their owners.
        return informer.get(ref.key())
                .or(() -> Optional.of(api.get(informer.kind(), ref.key()))
                        .filter(Reply::ok)
                        .map(reply -> Owner.of(reply.body())));
    }
}
