package dev.trimtab.lab.sandbox.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Pod;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.crds.Shipped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** The story of {@code examples/consolidation.yaml}: a dear node gives way to two cheap ones, and no replica is missed. */
final class NodeSwap {
    private static final String NAMESPACE = "consolidation";

    private final ExampleContext stage;

    NodeSwap(ExampleContext stage) {
        this.stage = stage;
    }

    /** Returns what was verified. */
    String play() {
        stage.say("a node that costs 0.50 an hour runs three pods, which would fit on two that cost 0.17 each");
        // Pods that came before their node would have the cheap ones ordered for them at once.
        Map<Boolean, List<JsonNode>> objects = Json.documents(Shipped.file("examples/consolidation.yaml")).stream()
                .collect(Collectors.partitioningBy(
                        object -> object.path("kind").asText().equals("Deployment")));
        requireNonNull(objects.get(false)).forEach(stage.kube()::apply);
        stage.await("the dear node", () -> nodes("large") == 1);
        requireNonNull(objects.get(true)).forEach(stage.kube()::apply);

        Informer<Pod> pods = stage.sandbox().cluster().watch(Query.all(Kind.POD).in(NAMESPACE), Pods::read);
        stage.await("the shop", () -> shopServes(pods));
        AtomicBoolean gap = new AtomicBoolean();
        pods.listen(_ -> gap.compareAndSet(false, !shopServes(pods)));

        stage.await("the swap", () -> List.of(nodes("large"), nodes("small")), List.of(0, 2)::equals);
        ExampleContext.require(!gap.get(), "the shop was without a Ready pod");
        String saving =
                stage.await("the saving", this::saving, Optional::isPresent).orElseThrow();
        return "then a dear node gave way to two cheap ones, which saves " + saving
                + " an hour, and the single replica was Ready throughout";
    }

    private Optional<String> saving() {
        return stage.kube().list("Event", "").stream()
                .map(event -> event.path("message").asText())
                .filter(message -> message.startsWith("Consolidating: node large"))
                .map(message -> message.replaceFirst(".* saves (\\S+) an hour.*", "$1"))
                .findFirst();
    }

    private static boolean shopServes(Informer<Pod> pods) {
        return pods.all().stream()
                .anyMatch(pod -> pod.serves() && "shop".equals(pod.labels().get("app")));
    }

    private int nodes(String pool) {
        return stage.kube()
                .list("Node", "", "node.cluster.x-k8s.io/pool=" + pool)
                .size();
    }
}
