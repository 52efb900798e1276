package dev.trimtab.lab.sandbox.plane;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Resolves the names that kubectl takes for a kind: {@code Deployment}, {@code deployments} or {@code deploy}. */
final class KindResolver {
    record Known(Kind kind, boolean namespaced) {
        /** From {@code namespace/name}, or a bare name, which is cluster-wide or in {@code default}. */
        Key key(String name) {
            int slash = name.indexOf('/');
            return slash < 0
                    ? new Key(namespaced ? "default" : "", name)
                    : new Key(name.substring(0, slash), name.substring(slash + 1));
        }
    }

    /** A CRD is served a moment after it is created. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final ApiServer api;
    private final Map<String, Known> known = new ConcurrentHashMap<>();

    KindResolver(ApiServer api) {
        this.api = api;
    }

    Known of(String apiVersion, String kind) {
        return find(apiVersion + " " + kind, () -> Stream.of(apiVersion));
    }

    Known named(String name) {
        return find(
                name.toLowerCase(Locale.ROOT),
                () -> Stream.concat(
                        Stream.of("v1"),
                        api.get("/apis")
                                .body()
                                .path("groups")
                                .valueStream()
                                .map(group -> group.at("/preferredVersion/groupVersion")
                                        .asText())));
    }

    private Known find(String name, Supplier<Stream<String>> versions) {
        Await.until(
                "the API server to serve " + name,
                PATIENCE,
                () -> known.containsKey(name)
                        || versions.get().anyMatch(version -> learn(version).containsKey(name)));
        return requireNonNull(known.get(name));
    }

    private Map<String, Known> learn(String apiVersion) {
        for (JsonNode resource : api.get(Kind.root(apiVersion)).body().path("resources")) {
            String plural = resource.path("name").asText();
            String kind = resource.path("kind").asText();
            if (!plural.contains("/")) {
                Known found = new Known(
                        new Kind(apiVersion, kind, plural),
                        resource.path("namespaced").asBoolean());
                known.put(apiVersion + " " + kind, found);
                known.putIfAbsent(kind.toLowerCase(Locale.ROOT), found);
                known.putIfAbsent(plural, found);
                resource.path("shortNames").forEach(alias -> known.putIfAbsent(alias.asText(), found));
            }
        }
        return known;
    }
}
