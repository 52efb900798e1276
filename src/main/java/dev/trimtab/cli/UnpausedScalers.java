package dev.trimtab.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.UpstreamContainer;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.incumbent.HpaStatusWriters;
import dev.trimtab.platform.incumbent.IncumbentEvidence;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What scales without asking Trimtab, so that a pause does not hold it.
 *
 * @param workload null for the whole cluster
 */
record UnpausedScalers(ApiServer api, Ref.@Nullable Id workload) {
    private static final int NAMED = 10;

    List<String> find() {
        List<String> found = new ArrayList<>();
        List<String> hpas = new ArrayList<>();
        list(Kind.HPA, found, hpa -> {
            Ref.Id target = new Ref.Id(
                    hpa.at("/spec/scaleTargetRef/kind").asText(),
                    new Key(
                            Fields.key(hpa).namespace(),
                            hpa.at("/spec/scaleTargetRef/name").asText()));
            boolean ours = Fields.annotations(hpa).containsKey(ReplicaTargets.DECLARED_MIN_REPLICAS)
                    || HpaStatusWriters.read(hpa).lastByUs();
            if (!ours && (workload == null || workload.equals(target))) {
                hpas.add(Fields.key(hpa).toString());
            }
        });
        if (!hpas.isEmpty()) {
            found.add("Kubernetes' own controller runs " + hpas.size() + " HorizontalPodAutoscalers: "
                    + String.join(", ", hpas.subList(0, Math.min(NAMED, hpas.size())))
                    + (hpas.size() > NAMED ? ", ..." : ""));
        }
        list(Kind.POD, found, pod -> programs(pod).forEach(found::add));
        return found;
    }

    private Stream<String> programs(JsonNode object) {
        try {
            Pod pod = Pods.read(object);
            return IncumbentEvidence.in(pod, Instant.now())
                    .filter(sighting -> workload == null || sizesWorkload(sighting))
                    .map(IncumbentEvidence::toString);
        } catch (RuntimeException _) {
            return Stream.empty();
        }
    }

    private boolean sizesWorkload(IncumbentEvidence sighting) {
        UpstreamContainer container = requireNonNull(sighting.container());
        return container.sizes(
                requireNonNull(workload),
                container.flags().getOrDefault("container", "pod-nanny"),
                sighting.evidence().key().namespace());
    }

    private void list(Kind kind, List<String> found, Consumer<JsonNode> each) {
        Query query = Query.all(kind).in(workload == null ? "" : workload.key().namespace());
        Reply reply = api.list(kind.equals(Kind.POD) ? query.without(Views.UNREAD) : query.withManagedFields(), each);
        if (!reply.ok()) {
            found.add("perhaps more, since " + kind + " could not be listed: " + reply.problem());
        }
    }
}
