package dev.trimtab.scaler.vertical.spec;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.trimtab.api.vertical.AutoscalerSpec;
import dev.trimtab.api.vertical.AutoscalerStatus;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a VerticalPodAutoscaler, or throws {@link BadInput} that names the field. */
public record VpaReader(FeatureGates gates) {

    static final FieldPath SPEC = new FieldPath("spec");
    static final FieldPath POLICIES = SPEC.at("resourcePolicy.containerPolicies");
    private static final Pattern WHOLE_CORES = Pattern.compile("vpa-post-processor\\.kubernetes\\.io/(.+)_integerCPU");

    @RegisterForReflection
    record Parts(@Nullable AutoscalerSpec spec, @Nullable AutoscalerStatus status) {}

    public Vpa read(JsonNode object) {
        Parts parts = Json.bind(object, Parts.class);
        AutoscalerSpec spec = SPEC.required(parts.spec());
        Key key = Fields.key(object);
        List<String> recommenders = SPEC.at("recommenders")
                .each(spec.recommenders(), (field, entry) -> field.at("name").required(entry.name()));
        SPEC.at("recommenders").check(recommenders.size() <= 1, "may name one recommender at most");
        Ref target = target(SPEC.at("targetRef"), spec.targetRef(), key.namespace());
        return new Vpa(
                Kind.VPA.ref(key, Fields.uid(object)),
                Fields.resourceVersion(object),
                object.at("/metadata/generation").asLong(),
                Fields.time(object.at("/metadata/creationTimestamp")),
                target,
                recommenders.isEmpty() ? Vpa.DEFAULT_RECOMMENDER : recommenders.getFirst(),
                updates(SPEC.at("updatePolicy"), spec.updatePolicy()),
                policies(spec.resourcePolicy()),
                boost(SPEC.at("startupBoost"), spec.startupBoost()),
                wholeCores(object),
                Set.copyOf(Splitter.on(',')
                        .omitEmptyStrings()
                        .splitToList(Fields.annotations(object).getOrDefault(Vpa.SHRINKABLE, ""))),
                Fields.labels(object).containsKey(VerticalLabel.MARK) && key.equals(VerticalLabel.vpaFor(target)),
                VpaStatusJson.read(parts.status()));
    }

    private static Ref target(FieldPath field, AutoscalerSpec.@Nullable TargetRef given, String namespace) {
        AutoscalerSpec.TargetRef target = field.required(given);
        String name = field.at("name").required(target.name());
        field.at("name")
                .check(
                        !name.contains("/") && !name.equals(".") && !name.equals(".."),
                        "'" + name + "' is not an object's name");
        return new Ref(
                Objects.toString(target.apiVersion(), ""),
                field.at("kind").required(target.kind()),
                new Key(namespace, name),
                "");
    }

    private UpdatePolicy updates(FieldPath field, AutoscalerSpec.@Nullable Updates updates) {
        if (updates == null) {
            return UpdatePolicy.of(UpdateMode.RECREATE);
        }
        field.at("minReplicas").atLeast(updates.minReplicas(), 1);
        Integer afterOom = updates.evictAfterOOMSeconds();
        field.at("evictAfterOOMSeconds").atLeast(afterOom, 1);
        return new UpdatePolicy(
                switch (Objects.requireNonNullElse(updates.updateMode(), AutoscalerSpec.Mode.RECREATE)) {
                    case OFF -> UpdateMode.OFF;
                    case INITIAL -> UpdateMode.INITIAL;
                    case RECREATE, AUTO -> UpdateMode.RECREATE;
                    case IN_PLACE_OR_RECREATE ->
                        gates.inPlaceOrRecreate() ? UpdateMode.IN_PLACE_OR_RECREATE : UpdateMode.RECREATE;
                    case IN_PLACE -> UpdateMode.IN_PLACE;
                },
                updates.minReplicas(),
                field.at("evictionRequirements")
                        .each(
                                updates.evictionRequirements(),
                                (entry, requirement) -> new UpdatePolicy.Requirement(
                                        entry.at("resources")
                                                .each(
                                                        entry.at("resources").required(requirement.resources()),
                                                        (_, name) -> name),
                                        entry.at("changeRequirement").required(requirement.changeRequirement())
                                                == AutoscalerSpec.Direction.HIGHER)),
                afterOom == null || !gates.perVpaConfig() ? null : Duration.ofSeconds(afterOom));
    }

    /** Of two entries for one name, the first counts. */
    private ResourcePolicy policies(AutoscalerSpec.@Nullable Containers containers) {
        return new ResourcePolicy(POLICIES
                .each(
                        containers == null ? null : containers.containerPolicies(),
                        (field, rules) -> Map.entry(
                                field.at("containerName").required(rules.containerName()), policy(field, rules)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, _) -> first)));
    }

    private ContainerPolicy policy(FieldPath field, AutoscalerSpec.ContainerRules rules) {
        Resources min = withoutZeros(field.at("minAllowed").resources(rules.minAllowed()));
        Resources max = withoutZeros(field.at("maxAllowed").resources(rules.maxAllowed()));
        max.names()
                .forEach(name -> field.at("maxAllowed")
                        .at(name)
                        .check(
                                max.orZero(name).compareTo(min.orZero(name)) >= 0,
                                max.orZero(name) + " is lower than minAllowed, " + min.orZero(name)));
        ContainerPolicy.Overrides overrides = overrides(field, rules);
        return new ContainerPolicy(
                rules.mode() == AutoscalerSpec.ContainerMode.OFF,
                min,
                max,
                Set.copyOf(
                        rules.controlledResources() == null
                                ? ContainerPolicy.RESOURCES
                                : field.at("controlledResources").each(rules.controlledResources(), (_, name) -> name)),
                rules.controlledValues() == AutoscalerSpec.ControlledValues.REQUESTS_ONLY,
                gates.perVpaConfig() ? overrides : ContainerPolicy.Overrides.NONE,
                boost(field.at("startupBoost"), rules.startupBoost()));
    }

    private static ContainerPolicy.Overrides overrides(FieldPath field, AutoscalerSpec.ContainerRules rules) {
        Double ratio = rules.oomBumpUpRatio() == null
                ? null
                : field.at("oomBumpUpRatio")
                        .quantity(rules.oomBumpUpRatio())
                        .value()
                        .doubleValue();
        field.at("oomBumpUpRatio").check(ratio == null || ratio >= 1, "must be at least 1");
        IntOrString bump = rules.oomMinBumpUp();
        Integer seconds = rules.memoryAggregationIntervalSeconds();
        field.at("memoryAggregationIntervalSeconds").atLeast(seconds, 1);
        field.at("memoryAggregationIntervalCount").atLeast(rules.memoryAggregationIntervalCount(), 1);
        return new ContainerPolicy.Overrides(
                ratio,
                bump == null ? null : field.at("oomMinBumpUp").quantity(bump).units(),
                seconds == null ? null : Duration.ofSeconds(seconds),
                rules.memoryAggregationIntervalCount());
    }

    private @Nullable StartupBoost boost(FieldPath parent, AutoscalerSpec.@Nullable Boost boost) {
        AutoscalerSpec.CpuBoost cpu = boost == null ? null : boost.cpu();
        if (cpu == null) {
            return null;
        }
        FieldPath field = parent.at("cpu");
        boolean byFactor = field.at("type").required(cpu.type()) == AutoscalerSpec.BoostType.FACTOR;
        field.at(byFactor ? "quantity" : "factor")
                .check((byFactor ? cpu.quantity() : cpu.factor()) == null, "does not go with this type");
        field.at("factor").atLeast(cpu.factor(), 1);
        field.at("durationSeconds").atLeast(cpu.durationSeconds(), 0);
        StartupBoost read = new StartupBoost(
                byFactor ? field.at("factor").required(cpu.factor()) : 1,
                byFactor ? Quantity.ZERO : field.at("quantity").quantity(cpu.quantity()),
                Duration.ofSeconds(Objects.requireNonNullElse(cpu.durationSeconds(), 0)));
        return gates.startupBoost() ? read : null;
    }

    private static Set<String> wholeCores(JsonNode object) {
        return Fields.annotations(object).entrySet().stream()
                .filter(annotation -> annotation.getValue().equals("true"))
                .map(annotation -> WHOLE_CORES.matcher(annotation.getKey()))
                .filter(Matcher::matches)
                .map(name -> name.group(1))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Resources withoutZeros(Resources amounts) {
        return new Resources(Maps.filterValues(amounts.amounts(), amount -> amount.signum() > 0));
    }
}
