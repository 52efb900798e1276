package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.vertical.recommender.OomKill;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An Event by which a kubelet reports that it evicted a pod, with the usage of the containers that starved it of memory. */
public record MemoryEviction(Ref pod, Instant time, Map<String, Long> bytesByContainer) {
    public static final Query QUERY = Query.all(Kind.EVENT).withFields("reason=Evicted,involvedObject.kind=Pod");

    public static MemoryEviction read(JsonNode event) {
        JsonNode annotations = event.at("/metadata/annotations");
        Function<String, List<String>> list =
                name -> List.of(annotations.path(name).asText().split(",", -1));
        List<String> containers = list.apply("offending_containers");
        List<String> usages = list.apply("offending_containers_usage");
        List<String> resources = list.apply("starved_resource");
        Map<String, Long> bytes = new HashMap<>();
        for (int index = 0; index < containers.size() && usages.size() == containers.size(); index++) {
            // The kubelet names the resource once, however many containers it lists.
            if (resources.get(Math.min(index, resources.size() - 1)).strip().equals(Resources.MEMORY)
                    && !usages.get(index).isBlank()) {
                bytes.put(
                        containers.get(index).strip(),
                        Quantity.parse(usages.get(index)).units());
            }
        }
        JsonNode pod = event.path("involvedObject");
        return new MemoryEviction(
                // An Event can speak only of its own namespace.
                Kind.POD.ref(
                        new Key(Fields.key(event).namespace(), pod.path("name").asText()),
                        pod.path("uid").asText()),
                Fields.time(event.at("/metadata/creationTimestamp")),
                bytes);
    }

    List<OomKill> kills(Pod evicted) {
        return bytesByContainer.entrySet().stream()
                .filter(entry -> evicted.spec().container(entry.getKey()).isPresent())
                .map(entry -> new OomKill(time, evicted, entry.getKey(), entry.getValue()))
                .toList();
    }
}
