package dev.trimtab.scaler.vertical.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.serving.Endpoint;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfigBuilder;
import java.util.Base64;
import java.util.List;

/** The entries of our MutatingWebhookConfiguration. Every default is spelled out, so that a stored one compares equal. */
record Webhooks(Endpoint endpoint, String caBundle, VerticalLiveConfig config) {
    private static final int TIMEOUT_SECONDS = 3;
    private static final String NAMESPACE_NAME = "kubernetes.io/metadata.name";

    /** Selectors can only be combined with "and", so skipping our own pods and no others takes two entries. */
    List<MutatingWebhook> entries() {
        List<String> own = List.of(endpoint.namespace());
        return List.of(
                entry("pods", Kind.POD, "CREATE")
                        .editNamespaceSelector()
                        .addToMatchExpressions(new LabelSelectorRequirement(NAMESPACE_NAME, "NotIn", own))
                        .endNamespaceSelector()
                        .build(),
                entry("neighbour-pods", Kind.POD, "CREATE")
                        .editNamespaceSelector()
                        .addToMatchExpressions(new LabelSelectorRequirement(NAMESPACE_NAME, "In", own))
                        .endNamespaceSelector()
                        .editObjectSelector()
                        .addToMatchExpressions(
                                new LabelSelectorRequirement("app.kubernetes.io/name", "NotIn", List.of(Endpoint.NAME)))
                        .endObjectSelector()
                        .build(),
                entry("autoscalers", Kind.VPA, "CREATE", "UPDATE").build());
    }

    private MutatingWebhookBuilder entry(String name, Kind kind, String... operations) {
        return new MutatingWebhookBuilder()
                .withName(name + ".vertical.trimtab.dev")
                .withFailurePolicy("Ignore")
                .withMatchPolicy("Equivalent")
                .withReinvocationPolicy("Never")
                .withSideEffects("None")
                .withTimeoutSeconds(TIMEOUT_SECONDS)
                .withAdmissionReviewVersions("v1")
                .withClientConfig(client())
                .addNewRule()
                .withScope("Namespaced")
                .withApiGroups(kind.ref(Key.clusterWide(""), "").group())
                .withApiVersions("v1")
                .withResources(kind.plural())
                .withOperations(operations)
                .endRule()
                .withObjectSelector(new LabelSelector())
                .withNewNamespaceSelector()
                .withMatchExpressions(namespaces())
                .endNamespaceSelector();
    }

    private List<LabelSelectorRequirement> namespaces() {
        if (!config.onlyNamespace().isEmpty()) {
            return List.of(new LabelSelectorRequirement(NAMESPACE_NAME, "In", List.of(config.onlyNamespace())));
        }
        return config.ignoredNamespaces().isEmpty()
                ? List.of()
                : List.of(new LabelSelectorRequirement(NAMESPACE_NAME, "NotIn", config.ignoredNamespaces()));
    }

    private WebhookClientConfig client() {
        WebhookClientConfigBuilder client = new WebhookClientConfigBuilder()
                .withCaBundle(Base64.getEncoder().encodeToString(caBundle.getBytes(UTF_8)));
        return endpoint.external()
                ? client.withUrl(endpoint.url(WebhookRoute.PATH)).build()
                : client.withNewService()
                        .withNamespace(endpoint.service().namespace())
                        .withName(endpoint.service().name())
                        .withPath(WebhookRoute.PATH)
                        .withPort(endpoint.servicePort())
                        .endService()
                        .build();
    }
}
