package dev.trimtab.vertical.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import dev.trimtab.serving.Endpoint;
import java.util.Base64;
import java.util.List;

/** The entries of our MutatingWebhookConfiguration. Every default is spelled out, so that a stored one compares equal. */
final class Webhooks {
    private static final int TIMEOUT_SECONDS = 3;
    private static final String NAMESPACE_NAME = "kubernetes.io/metadata.name";

    private final Endpoint endpoint;
    private final String caBundle;
    private final LiveConfig config;

    Webhooks(Endpoint endpoint, String caBundle, LiveConfig config) {
        this.endpoint = endpoint;
        this.caBundle = caBundle;
        this.config = config;
    }

    /** Selectors can only be combined with "and", so skipping our own pods and no others takes two entries. */
    ArrayNode entries() {
        List<String> own = List.of(endpoint.namespace());
        ObjectNode elsewhere = entry("pods", Kind.POD, List.of("CREATE"));
        require(elsewhere, "namespaceSelector", NAMESPACE_NAME, "NotIn", own);
        ObjectNode neighbours = entry("neighbour-pods", Kind.POD, List.of("CREATE"));
        require(neighbours, "namespaceSelector", NAMESPACE_NAME, "In", own);
        require(neighbours, "objectSelector", "app.kubernetes.io/name", "NotIn", List.of(Endpoint.NAME));
        return Json.array()
                .add(elsewhere)
                .add(neighbours)
                .add(entry("autoscalers", Kind.VPA, List.of("CREATE", "UPDATE")));
    }

    private ObjectNode entry(String name, Kind kind, List<String> operations) {
        ObjectNode entry = Json.object()
                .put("name", name + ".vertical.trimtab.dev")
                .put("failurePolicy", "Ignore")
                .put("matchPolicy", "Equivalent")
                .put("reinvocationPolicy", "Never")
                .put("sideEffects", "None")
                .put("timeoutSeconds", TIMEOUT_SECONDS);
        entry.putArray("admissionReviewVersions").add("v1");
        entry.set("clientConfig", client());
        ObjectNode rule = entry.putArray("rules").addObject().put("scope", "Namespaced");
        rule.putArray("apiGroups").add(kind.ref(Key.clusterWide(""), "").group());
        rule.putArray("apiVersions").add("v1");
        rule.putArray("resources").add(kind.plural());
        operations.forEach(rule.putArray("operations")::add);
        entry.putObject("objectSelector");
        entry.putObject("namespaceSelector");
        if (!config.onlyNamespace().isEmpty()) {
            require(entry, "namespaceSelector", NAMESPACE_NAME, "In", List.of(config.onlyNamespace()));
        } else if (!config.ignoredNamespaces().isEmpty()) {
            require(entry, "namespaceSelector", NAMESPACE_NAME, "NotIn", config.ignoredNamespaces());
        }
        return entry;
    }

    private ObjectNode client() {
        ObjectNode client = Json.object().put("caBundle", Base64.getEncoder().encodeToString(caBundle.getBytes(UTF_8)));
        if (endpoint.external()) {
            return client.put("url", endpoint.url(WebhookRoute.PATH));
        }
        client.putObject("service")
                .put("namespace", endpoint.service().namespace())
                .put("name", endpoint.service().name())
                .put("path", WebhookRoute.PATH)
                .put("port", endpoint.servicePort());
        return client;
    }

    private static void require(ObjectNode entry, String selector, String key, String operator, List<String> values) {
        ObjectNode requirement = entry.withObjectProperty(selector)
                .withArrayProperty("matchExpressions")
                .addObject();
        values.forEach(requirement.put("key", key).put("operator", operator).putArray("values")::add);
    }
}
