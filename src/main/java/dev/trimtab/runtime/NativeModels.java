package dev.trimtab.runtime;

import io.fabric8.kubernetes.api.model.admissionregistration.v1.MatchCondition;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ServiceReference;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** What Trimtab writes of the models that application.properties hides from Quarkus. */
@RegisterForReflection(
        targets = {
            Eviction.class,
            MatchCondition.class,
            MutatingWebhook.class,
            MutatingWebhookConfiguration.class,
            RuleWithOperations.class,
            ServiceReference.class,
            WebhookClientConfig.class
        })
final class NativeModels {
    private NativeModels() {}
}
