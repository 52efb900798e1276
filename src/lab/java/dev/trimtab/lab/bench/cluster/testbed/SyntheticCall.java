package dev.trimtab.lab.bench.cluster.testbed;

import com.google.common.base.Splitter;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.Kind;
import io.vertx.core.http.HttpServerRequest;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** One request to the synthetic API server, taken apart. The namespace, name and subresource may be empty. */
record SyntheticCall(HttpServerRequest http, String apiVersion, String plural, Key key, String subresource) {
    /** Empty for a path above every collection, which asks for discovery. */
    static Optional<SyntheticCall> of(HttpServerRequest http, String wholePath) {
        List<String> path = Splitter.on('/').omitEmptyStrings().splitToList(wholePath);
        int root = wholePath.startsWith("/apis") ? 3 : 2;
        if (path.size() <= root) {
            return Optional.empty();
        }
        boolean namespaced = path.size() > root + 2 && path.get(root).equals("namespaces");
        List<String> rest = path.subList(namespaced ? root + 2 : root, path.size());
        return Optional.of(new SyntheticCall(
                http,
                String.join("/", path.subList(1, root)),
                rest.getFirst(),
                new Key(namespaced ? path.get(root + 1) : "", rest.size() > 1 ? rest.get(1) : ""),
                rest.size() > 2 ? rest.get(2) : ""));
    }

    String collection() {
        return Kind.root(apiVersion) + "/" + plural;
    }

    String verb() {
        return switch (http.method().name()) {
            case "GET" -> key.name().isEmpty() ? (parameter("watch").equals("true") ? "watch" : "list") : "get";
            case "POST" -> "create";
            case "PUT" -> "update";
            default -> http.method().name().toLowerCase(Locale.ROOT);
        };
    }

    /** Whether it is a server-side apply, which creates an object that is missing. */
    boolean applies() {
        return Objects.toString(http.getHeader("Content-Type"), "").startsWith("application/apply-patch");
    }

    String parameter(String name) {
        return http.getParam(name, "");
    }

    Selector labels() {
        return Selector.parse(parameter("labelSelector"));
    }

    /** Of field selectors, only one on the name is understood. Any other selects nothing. */
    Predicate<SyntheticStore.Stored> filter() {
        Selector labels = labels();
        String fields = parameter("fieldSelector");
        return object -> (key.namespace().isEmpty()
                        || key.namespace().equals(object.key().namespace()))
                && (fields.isEmpty()
                        || fields.equals("metadata.name=" + object.key().name()))
                && labels.matches(object.labels());
    }

    /** The token is the user's name. */
    Request answered(Instant received, int code, long version) {
        return new Request(
                received,
                Instant.now(),
                Objects.toString(http.getHeader("Authorization"), "").replace("Bearer ", ""),
                verb(),
                new Ref(apiVersion, "", key, "").group(),
                subresource.isEmpty() ? plural : plural + "/" + subresource,
                key,
                code,
                version);
    }
}
