package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A namespace's random LimitRange, quota, policy and recommendation, and random pods to create under them. */
public final class RandomPods {
    private final Random random;
    private final String namespace;
    private final String rules;
    private final String policy;
    private final String status;

    public RandomPods(Random random, String namespace) {
        this.random = random;
        this.namespace = namespace;
        this.rules = """
                ---
                {apiVersion: v1, kind: LimitRange, metadata: {namespace: %1$s, name: app}, spec: {limits: [
                  {type: Container, min: %2$s, max: %3$s, maxLimitRequestRatio: %4$s}, {type: Pod, min: %5$s, max: %6$s}]}}
                ---
                {apiVersion: v1, kind: ResourceQuota, metadata: {namespace: %1$s, name: app}, spec: {hard: {%7$s}, scopes: [%8$s]}}
                """.formatted(
                        namespace,
                        amounts(0.3, 10, 100),
                        amounts(0.3, 1200, 2000),
                        random.nextInt(4) == 0 ? "{cpu: 4}" : "{}",
                        amounts(0.3, 50, 300),
                        amounts(0.2, 1500, 3000),
                        random.nextBoolean()
                                ? "requests.cpu: " + random.nextInt(500, 3000) + "m"
                                : "limits.memory: " + random.nextInt(1000, 4000) + "Mi",
                        random.nextInt(3) == 0 ? "NotBestEffort" : "");
        this.policy =
                "resourcePolicy: {containerPolicies: [{containerName: '*', controlledValues: %s, minAllowed: %s, maxAllowed: %s}]}"
                        .formatted(
                                random.nextInt(3) == 0 ? "RequestsOnly" : "RequestsAndLimits",
                                amounts(0.3, 1, 900),
                                amounts(0.3, 900, 4000));
        this.status = "{status: {recommendation: {containerRecommendations: [%s, %s]}}}"
                .formatted(advice("main"), advice("side"));
    }

    public String namespace() {
        return namespace;
    }

    public String rules() {
        return rules;
    }

    public String policy() {
        return policy;
    }

    public String status() {
        return status;
    }

    public ObjectNode pod() {
        ObjectNode pod = Kind.POD.blank(new Key(namespace, "trial"));
        pod.withObject("/metadata/labels").put("app", "app");
        ArrayNode containers = pod.putObject("spec").putArray("containers");
        double stated = random.nextInt(6) == 0 ? 0 : 0.9;
        for (String name : List.of("main", "side", "other").subList(0, random.nextInt(1, 4))) {
            containers.add(Json.documents("{name: %s, image: app, resources: {requests: %s, limits: %s}}"
                            .formatted(name, amounts(stated, 100, 300), amounts(stated, 300, 700)))
                    .getFirst());
        }
        return pod;
    }

    private String advice(String container) {
        int size = random.nextInt(2, 3000);
        return "{containerName: %s, lowerBound: %s, target: %s, upperBound: %s}"
                .formatted(container, amounts(1, 1, size), amounts(1, size, size + 50), amounts(1, size + 50, 9000));
    }

    /** Millicores and MiB in this range, each present with this chance. */
    private String amounts(double chance, int least, int most) {
        return Stream.of("cpu: %dm", "memory: %dMi")
                .filter(_ -> random.nextDouble() < chance)
                .map(form -> form.formatted(random.nextInt(least, most)))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
