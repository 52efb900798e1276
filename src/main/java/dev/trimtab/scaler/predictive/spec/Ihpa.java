package dev.trimtab.scaler.predictive.spec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.api.predictive.EstimatorSpec;
import dev.trimtab.api.predictive.Fitting;
import dev.trimtab.api.predictive.IhpaResource;
import dev.trimtab.api.predictive.IhpaSpec;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.publishing.ForecastPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * An IHPA that can be used.
 *
 * @param autoscaler its {@code template.spec} as an HPA takes it
 * @param fittings each twin's {@code fittingJob} as it was written
 */
public record Ihpa(
        ObjectHeader header,
        long generation,
        ForecastRequest request,
        JsonNode autoscaler,
        Map<Key, JsonNode> fittings,
        boolean imageRefused,
        String annotatedIds,
        JsonNode status) {
    /** The annotation that lists the IDs of its FittingJobs. */
    public static final String IDS = IhpaResource.GROUP + "/fittingjob-ids";

    private static final String FIELD = "spec.template.spec";
    private static final int USUAL_UTILIZATION = 80;

    /** A metric that gets a twin. */
    private record Entry(String field, ForecastMetric metric, JsonNode fitting) {}

    public ForecastPlan.Scaling scaling() {
        return requireNonNull(request.plan().scaling());
    }

    public static Ihpa read(JsonNode object, Trainings trainings) {
        ObjectHeader header = ObjectHeader.of(PredictiveKinds.IHPA, object);
        IhpaSpec spec = ForecastSpecs.bind("spec", object.path("spec"), IhpaSpec.class);
        IhpaSpec.Look look = Objects.requireNonNullElse(spec.estimator(), new IhpaSpec.Look(null, null));
        ForecastPlan.Scaling scaling = scaling(header.key().namespace(), object.at("/spec/template/spec"));
        ObjectNode autoscaler = object.at("/spec/template/spec").deepCopy();
        List<Entry> entries = entries(autoscaler, header.key().namespace());
        List<Twin> twins = new ArrayList<>();
        Map<Key, JsonNode> fittings = new HashMap<>();
        boolean imageRefused = false;
        for (Entry entry : entries) {
            String distinction = distinction(entry.metric(), entries);
            Key key = new Key(
                    header.key().namespace(),
                    Names.ofMetric(
                            header.key().name(),
                            entry.metric().name() + (distinction.isEmpty() ? "" : "-" + distinction)));
            Fitting fitting = ForecastSpecs.bind(entry.field(), entry.fitting(), Fitting.class);
            if (fittings.putIfAbsent(key, entry.fitting()) == null) {
                Estimation estimation = new Estimation(
                        key,
                        entry.metric(),
                        look.mode() == EstimatorSpec.Mode.RAW,
                        ForecastSpecs.gap("spec.estimator", look.gapMinutes()),
                        trainings.read(entry.field(), key, fitting));
                twins.add(new Twin(
                        estimation, entry.metric().twinName(), tags(scaling.target(), distinction), key.name()));
                imageRefused |= trainings.refuses(key, fitting);
            }
        }
        ForecastRequest request = ForecastRequest.of(
                header.ref(), scaling, Provider.of("spec.metricProvider", spec.metricProvider()), List.copyOf(twins));
        return new Ihpa(
                header,
                object.at("/metadata/generation").asLong(),
                request,
                autoscaler,
                Map.copyOf(fittings),
                imageRefused,
                Fields.annotations(object).getOrDefault(IDS, ""),
                ForecastSpecs.status(object));
    }

    private static ForecastPlan.Scaling scaling(String namespace, JsonNode autoscaler) {
        JsonNode target = autoscaler.path("scaleTargetRef");
        String kind = target.path("kind").asText();
        String name = target.path("name").asText();
        if (!kind.matches("[A-Za-z][A-Za-z0-9]{0,57}") || !name.matches("[a-z0-9][a-z0-9.-]{0,252}")) {
            throw new BadInput(FIELD + ".scaleTargetRef needs a valid kind and name");
        }
        int min = autoscaler.path("minReplicas").asInt(1);
        int max = autoscaler.path("maxReplicas").asInt();
        if (min < 0 || max < Math.max(1, min)) {
            throw new BadInput(FIELD + ".maxReplicas must be at least 1, and minReplicas between 0 and it");
        }
        return new ForecastPlan.Scaling(
                new Ref(target.path("apiVersion").asText(), kind, new Key(namespace, name), ""), min, max);
    }

    /** Takes each {@code fittingJob} out of the autoscaler, and writes out the metric that an HPA assumes without any. */
    private static List<Entry> entries(ObjectNode autoscaler, String namespace) {
        ArrayNode metrics = autoscaler.withArrayProperty("metrics");
        if (metrics.size() > IhpaSpec.Autoscaler.MOST_METRICS) {
            throw new BadInput(FIELD + ".metrics has more than " + IhpaSpec.Autoscaler.MOST_METRICS + " entries");
        }
        if (metrics.isEmpty()) {
            metrics.addObject()
                    .put("type", "Resource")
                    .putObject("resource")
                    .put("name", Resources.CPU)
                    .putObject("target")
                    .put("type", "Utilization")
                    .put("averageUtilization", USUAL_UTILIZATION);
        }
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < metrics.size(); i++) {
            String field = FIELD + ".metrics[" + i + "]";
            if (metrics.get(i) instanceof ObjectNode spec) {
                JsonNode fitting = Objects.requireNonNullElseGet(spec.remove("fittingJob"), Json::object);
                ForecastSpecs.metric(field, spec, namespace)
                        .ifPresent(metric -> entries.add(new Entry(field + ".fittingJob", metric, fitting)));
            }
        }
        return entries;
    }

    /** Empty, unless another metric would get the same twin or the same objects. */
    private static String distinction(ForecastMetric metric, List<Entry> all) {
        boolean shared = all.stream()
                .map(Entry::metric)
                .filter(other -> !other.equals(metric))
                .anyMatch(other -> other.twinName().equalsIgnoreCase(metric.twinName())
                        || Names.ofMetric("", other.name()).equals(Names.ofMetric("", metric.name())));
        String goal = metric.goal() instanceof ForecastMetric.Goal.Utilization(int percent)
                ? percent + "%"
                : metric.twinTarget(null).map(Quantity::toString).orElse("");
        return shared ? Names.digest(metric.name() + " " + metric.selector() + " " + goal) : "";
    }

    private static Map<String, String> tags(Ref target, String distinction) {
        Map<String, String> tags = new HashMap<>();
        tags.put(
                "kube_" + target.kind().toLowerCase(Locale.ROOT),
                Names.labelValue(target.key().name()));
        tags.put("kube_namespace", target.key().namespace());
        if (!distinction.isEmpty()) {
            tags.put("ihpa_metric", distinction);
        }
        return Map.copyOf(tags);
    }
}
