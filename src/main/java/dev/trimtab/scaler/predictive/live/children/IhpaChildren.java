package dev.trimtab.scaler.predictive.live.children;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.trimtab.api.predictive.Estimator;
import dev.trimtab.api.predictive.EstimatorSpec;
import dev.trimtab.api.predictive.FittingJob;
import dev.trimtab.api.predictive.FittingJobSpec;
import dev.trimtab.api.predictive.IhpaResource;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.source.datadog.DatadogQuery;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.Names;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Twin;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricIdentifier;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpecBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an IHPA owns, as it should be. */
public record IhpaChildren(Ihpa ihpa, String clusterUid) {
    private static final String ID = IhpaResource.GROUP + "/fittingjob-id";

    /** Throws {@link BadInput} if the IHPA's template is no HPA. */
    public HorizontalPodAutoscaler autoscaler(HpaSettings settings) {
        List<MetricSpec> forecasts = twins().stream()
                .flatMap(twin -> Stream.ofNullable(settings.twinTargets().get(twin.key()))
                        .map(target -> metric(twin, target.toString())))
                .toList();
        return new HorizontalPodAutoscalerBuilder()
                .withMetadata(named().addToAnnotations(
                                ReplicaTargets.DECLARED_MIN_REPLICAS,
                                Integer.toString(ihpa.scaling().minReplicas()))
                        .build())
                .withNewSpecLike(Json.bind(ihpa.autoscaler(), HorizontalPodAutoscalerSpec.class))
                .withMinReplicas(settings.minReplicas())
                .withMaxReplicas(settings.maxReplicas())
                .addAllToMetrics(forecasts)
                .endSpec()
                .build();
    }

    public List<Estimator> estimators() {
        return twins().stream().map(this::estimator).toList();
    }

    public List<FittingJob> fittingJobs() {
        return twins().stream().map(this::fittingJob).toList();
    }

    public ServiceAccount serviceAccount() {
        return new ServiceAccountBuilder().withMetadata(named().build()).build();
    }

    public Role role() {
        PolicyRule results = new PolicyRuleBuilder()
                .withApiGroups("")
                .withResources(Kind.CONFIG_MAP.plural())
                .withVerbs("get", "update", "patch")
                .withResourceNames(twins().stream().map(Twin::dataConfigMap).toList())
                .build();
        // A rule without names would grant every ConfigMap.
        return new RoleBuilder()
                .withMetadata(named().build())
                .withRules(twins().isEmpty() ? List.of() : List.of(results))
                .build();
    }

    public RoleBinding roleBinding() {
        ObjectMeta metadata = named().build();
        return new RoleBindingBuilder()
                .withMetadata(metadata)
                .withNewRoleRef("rbac.authorization.k8s.io", PredictiveKinds.ROLE.kind(), metadata.getName())
                .addNewSubject()
                .withKind(PredictiveKinds.SERVICE_ACCOUNT.kind())
                .withName(metadata.getName())
                .withNamespace(metadata.getNamespace())
                .endSubject()
                .build();
    }

    public String ids() {
        return twins().stream().map(this::id).collect(Collectors.joining(","));
    }

    private MetricSpec metric(Twin twin, String target) {
        return new MetricSpecBuilder()
                .withType("External")
                .withNewExternal()
                .withMetric(identifier(twin.name(), ihpa.request().tags(twin, clusterUid)))
                .withNewTarget()
                .withType("AverageValue")
                .withNewAverageValue(target)
                .endTarget()
                .endExternal()
                .build();
    }

    private Estimator estimator(Twin twin) {
        Estimation estimation = twin.estimation();
        Estimator estimator = new Estimator();
        estimator.setMetadata(metadataOf(twin));
        estimator.setSpec(new EstimatorSpec(
                estimation.raw() ? EstimatorSpec.Mode.RAW : EstimatorSpec.Mode.ADJUST,
                Math.toIntExact(estimation.gap().toMinutes()),
                twin.name(),
                Twin.listed(ihpa.request().tags(twin, clusterUid)),
                twin.metric().baseName(),
                Twin.listed(baseTags(twin)),
                ihpa.request().provider().withoutKeys(),
                new LocalObjectReference(twin.dataConfigMap())));
        return estimator;
    }

    private FittingJob fittingJob(Twin twin) {
        FittingJobSpec spec = Json.bind(requireNonNull(ihpa.fittings().get(twin.key())), FittingJobSpec.class);
        spec.metric = identifier(twin.metric().baseName(), baseTags(twin));
        spec.provider = ihpa.request().provider().withoutKeys();
        spec.dataConfigMap = new LocalObjectReference(twin.dataConfigMap());
        FittingJob job = new FittingJob();
        job.setMetadata(metadataOf(twin));
        job.setSpec(spec);
        return job;
    }

    private static MetricIdentifier identifier(String name, Map<String, String> labels) {
        return new MetricIdentifier(
                name, new LabelSelectorBuilder().withMatchLabels(labels).build());
    }

    private Map<String, String> baseTags(Twin twin) {
        Map<String, String> tags = new TreeMap<>();
        if (twin.metric().type() == ForecastMetric.Type.EXTERNAL) {
            twin.metric().selector().requirements().stream()
                    .filter(DatadogQuery::isEquality)
                    .forEach(requirement ->
                            tags.put(requirement.key(), requirement.values().getFirst()));
        } else {
            tags.putAll(DatadogQuery.tagsOf(ihpa.scaling().target(), clusterUid));
        }
        return tags;
    }

    @SuppressWarnings("deprecation") // MD5 is the original's format for this ID, and guards nothing.
    private String id(Twin twin) {
        Ref target = ihpa.scaling().target();
        return Hashing.md5()
                .hashString(
                        twin.metric().name()
                                + twin.name()
                                + target.key().namespace()
                                + target.kind()
                                + target.key().name(),
                        UTF_8)
                .toString();
    }

    private ObjectMeta metadataOf(Twin twin) {
        return Children.metadata(twin.key().name(), ihpa.header().ref())
                .addToAnnotations(ID, id(twin))
                .build();
    }

    private ObjectMetaBuilder named() {
        return Children.metadata(
                Names.of(ihpa.header().key().name()), ihpa.header().ref());
    }

    private List<Twin> twins() {
        return ihpa.request().twins();
    }
}
