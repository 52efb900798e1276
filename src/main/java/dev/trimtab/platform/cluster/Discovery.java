package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds out where the API server keeps a kind. What it has found it remembers. */
public final class Discovery {
    /** A kind that is served, and whether it has {@code /scale}. */
    public record Served(Kind kind, boolean namespaced, boolean scalable) {}

    private final ApiServer api;
    private final Map<String, Served> found = new ConcurrentHashMap<>();

    Discovery(ApiServer api) {
        this.api = api;
    }

    /**
     * Matches by group and kind, in the group's preferred version if that has the kind. The core group is empty.
     *
     * @throws Failure if the API server does not say
     */
    public Optional<Served> find(String group, String kind) {
        Served known = found.get(group + "/" + kind);
        if (known != null) {
            return Optional.of(known);
        }
        Optional<Served> served = versions(group).stream()
                .flatMap(version -> findIn(version, kind).stream())
                .findFirst();
        served.ifPresent(it -> found.put(group + "/" + kind, it));
        return served;
    }

    /** The group's versions as {@code group/version}, the preferred one first; none if it is not served. */
    public List<String> versions(String group) {
        if (group.isEmpty()) {
            return List.of("v1");
        }
        JsonNode described = read("/apis/" + Kind.segment(group));
        return Stream.concat(
                        Stream.of(described.path("preferredVersion")),
                        described.path("versions").valueStream())
                .map(version -> version.path("groupVersion").asText())
                .filter(version -> !version.isEmpty())
                .distinct()
                .toList();
    }

    /** Looks in one version alone, and asks each time. */
    public Optional<Served> findIn(String apiVersion, String kind) {
        JsonNode resources = read(Kind.root(apiVersion)).path("resources");
        return resources
                .valueStream()
                .filter(resource -> resource.path("kind").asText().equals(kind)
                        && !resource.path("name").asText().contains("/"))
                .findFirst()
                .map(resource -> {
                    String plural = resource.path("name").asText();
                    boolean scalable = resources
                            .valueStream()
                            .anyMatch(other -> other.path("name").asText().equals(plural + "/scale"));
                    return new Served(
                            new Kind(apiVersion, kind, plural),
                            resource.path("namespaced").asBoolean(),
                            scalable);
                });
    }

    private JsonNode read(String path) {
        Reply reply = api.get(path);
        if (!reply.ok() && !reply.notFound()) {
            throw new Failure("discovery of " + path + " failed: " + reply.problem());
        }
        return reply.body();
    }
}
