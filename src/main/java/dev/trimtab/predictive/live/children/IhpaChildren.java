package dev.trimtab.predictive.live.children;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.trimtab.api.predictive.EstimatorSpec;
import dev.trimtab.api.predictive.IhpaResource;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.coordination.ReplicaTargets;
import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import dev.trimtab.model.Ref;
import dev.trimtab.predictive.Estimation;
import dev.trimtab.predictive.Metric;
import dev.trimtab.predictive.live.objects.Ihpa;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Names;
import dev.trimtab.predictive.live.objects.Twin;
import dev.trimtab.predictive.source.datadog.DatadogQuery;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an IHPA owns, the HPA first. */
public record IhpaChildren(Ihpa ihpa, String clusterUid) {

    private static final String ID = IhpaResource.GROUP + "/fittingjob-id";

    public List<Child> all(Steering steering) {
        return Stream.of(
                        Stream.of(autoscaler(steering)),
                        twins().stream().flatMap(twin -> Stream.of(estimator(twin), fittingJob(twin))),
                        Stream.of(named(Kinds.SERVICE_ACCOUNT), role(), roleBinding()))
                .flatMap(Function.identity())
                .toList();
    }

    String ids() {
        return twins().stream().map(this::id).collect(Collectors.joining(","));
    }

    private Child autoscaler(Steering steering) {
        ObjectNode spec = ihpa.autoscaler().deepCopy();
        spec.put("minReplicas", steering.minReplicas()).put("maxReplicas", steering.maxReplicas());
        for (Twin twin : twins()) {
            Quantity target = steering.twinTargets().get(twin.key());
            if (target != null) {
                ObjectNode external = spec.withArrayProperty("metrics")
                        .addObject()
                        .put("type", "External")
                        .putObject("external");
                external.putObject("metric")
                        .put("name", twin.name())
                        .putObject("selector")
                        .set("matchLabels", Json.tree(ihpa.order().tags(twin, clusterUid)));
                external.putObject("target").put("type", "AverageValue").put("averageValue", target.toString());
            }
        }
        return named(Kind.HPA)
                .with("spec", spec)
                .annotated(
                        ReplicaTargets.DECLARED_MIN_REPLICAS,
                        Integer.toString(ihpa.scaling().minReplicas()));
    }

    private Child estimator(Twin twin) {
        Estimation estimation = twin.estimation();
        EstimatorSpec spec = new EstimatorSpec(
                estimation.raw() ? EstimatorSpec.Mode.RAW : EstimatorSpec.Mode.ADJUST,
                Math.toIntExact(estimation.gap().toMinutes()),
                twin.name(),
                Twin.listed(ihpa.order().tags(twin, clusterUid)),
                twin.metric().baseName(),
                Twin.listed(baseTags(twin)),
                ihpa.order().provider().withoutKeys(),
                new LocalObjectReference(twin.dataConfigMap()));
        return Child.of(Kinds.ESTIMATOR, twin.key(), owner()).with("spec", spec).annotated(ID, id(twin));
    }

    private Child fittingJob(Twin twin) {
        ObjectNode spec = requireNonNull(ihpa.fittings().get(twin.key())).deepCopy();
        spec.putObject("metric")
                .put("name", twin.metric().baseName())
                .putObject("selector")
                .set("matchLabels", Json.tree(baseTags(twin)));
        spec.set("provider", Json.tree(ihpa.order().provider().withoutKeys()));
        spec.putObject("dataConfigMap").put("name", twin.dataConfigMap());
        return Child.of(Kinds.FITTING_JOB, twin.key(), owner())
                .with("spec", spec)
                .annotated(ID, id(twin));
    }

    private Child role() {
        ArrayNode rules = Json.array();
        // A rule without names would grant every ConfigMap.
        if (!twins().isEmpty()) {
            ObjectNode rule = rules.addObject();
            rule.putArray("apiGroups").add("");
            rule.putArray("resources").add(Kind.CONFIG_MAP.plural());
            rule.putArray("verbs").add("get").add("update").add("patch");
            rule.set(
                    "resourceNames",
                    Json.tree(twins().stream().map(Twin::dataConfigMap).toList()));
        }
        return named(Kinds.ROLE).with("rules", rules);
    }

    private Child roleBinding() {
        Child binding = named(Kinds.ROLE_BINDING);
        Key key = binding.key();
        binding.object()
                .putObject("roleRef")
                .put("apiGroup", "rbac.authorization.k8s.io")
                .put("kind", Kinds.ROLE.kind())
                .put("name", key.name());
        binding.object()
                .putArray("subjects")
                .addObject()
                .put("kind", Kinds.SERVICE_ACCOUNT.kind())
                .put("name", key.name())
                .put("namespace", key.namespace());
        return binding;
    }

    private Map<String, String> baseTags(Twin twin) {
        Map<String, String> tags = new TreeMap<>();
        if (twin.metric().type() == Metric.Type.EXTERNAL) {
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

    private Child named(Kind kind) {
        return Child.of(
                kind, new Key(owner().key().namespace(), Names.of(owner().key().name())), owner());
    }

    private List<Twin> twins() {
        return ihpa.order().twins();
    }

    private Ref owner() {
        return ihpa.header().ref();
    }
}
