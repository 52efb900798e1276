package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.ObjectHeader;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Provider;
import dev.trimtab.scaler.predictive.spec.Trainings;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.spec.VpaReader;
import dev.trimtab.scaler.vertical.spec.VpaValidation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;

/** Judges HPAs, VPAs and IHPAs with the controller's own decoders, under the equivalent command's flags. */
final class Scalers {
    static final List<Kind> KINDS =
            List.of(Kind.HPA, Kind.HORIZONTAL_SCALER, Kind.VPA, PredictiveKinds.IHPA, ScaledObjects.KIND);

    /** An object that sets a workload's replicas. */
    record Replicas(Ref.Id scaler, Autoscaler autoscaler) {}

    private final CommandSpec settings;
    private final List<Replicas> replicas = new ArrayList<>();
    private final List<Vpa> vpas = new ArrayList<>();
    private final List<JsonNode> equivalents = new ArrayList<>();

    Scalers(CommandSpec settings) {
        this.settings = settings;
    }

    Finding judge(JsonNode object) {
        Ref.Id id = new Ref.Id(object.path("kind").asText(), Fields.key(object));
        if (id.kind().equals(ScaledObjects.KIND.kind())) {
            ScaledObjects.Conversion conversion = ScaledObjects.convert(object);
            Optional.ofNullable(conversion.scaler()).ifPresent(equivalents::add);
            return conversion.finding();
        }
        try {
            return Finding.of(
                    id.toString(),
                    id.kind().equals(Kind.VPA.kind())
                            ? vertical(object)
                            : id.kind().equals(PredictiveKinds.IHPA.kind())
                                    ? predictive(id, object)
                                    : horizontal(id, object));
        } catch (RuntimeException e) {
            // The controller's informers also set aside whatever their decoder throws for.
            return Finding.refused(
                    id.toString(), Secrets.without(object, Objects.toString(e.getMessage(), "cannot be read")));
        }
    }

    /** Of the objects judged so far. An IHPA stands for the HPA that it generates. */
    List<Replicas> replicas() {
        return replicas;
    }

    /** The HorizontalScalers that would take the place of ScaledObjects. */
    List<JsonNode> equivalents() {
        return equivalents;
    }

    List<Vpa> vpas() {
        return vpas;
    }

    private List<String> horizontal(Ref.Id id, JsonNode object) {
        Kind kind = id.kind().equals(Kind.HPA.kind()) ? Kind.HPA : Kind.HORIZONTAL_SCALER;
        boolean first = kind.equals(Kind.HPA) && version(object).equals("autoscaling/v1");
        List<String> differences = new ArrayList<>();
        if (first) {
            differences.add("it is read as autoscaling/v2, the form that a HorizontalScaler needs");
        } else {
            requireVersion(kind, object);
        }
        Autoscaler autoscaler = DeclaredAutoscaler.read(kind, first ? converted(object) : object)
                .autoscaler();
        if (!ObjectHeader.of(kind, object).generated()) {
            replicas.add(new Replicas(id, autoscaler));
        }
        for (Metric metric : autoscaler.metrics()) {
            if (metric instanceof Metric.Invalid invalid) {
                throw new BadInput(invalid.problem());
            }
            if (metric instanceof Metric.OfQuery && kind.equals(Kind.HPA)) {
                throw new BadInput("spec.metrics: type Prometheus is only for a HorizontalScaler");
            }
        }
        return differences;
    }

    /** What the API server makes of an {@code autoscaling/v1} HPA's one target. */
    private static JsonNode converted(JsonNode object) {
        ObjectNode copy = object.<ObjectNode>deepCopy().without("status");
        JsonNode percent = object.at("/spec/targetCPUUtilizationPercentage");
        if (!percent.isMissingNode()) {
            copy.withArray("/spec/metrics")
                    .addObject()
                    .put("type", "Resource")
                    .putObject("resource")
                    .put("name", Resources.CPU)
                    .putObject("target")
                    .put("type", "Utilization")
                    .set("averageUtilization", percent);
        }
        return copy;
    }

    private List<String> vertical(JsonNode object) {
        FeatureGates gates =
                FeatureGates.of(settings.findOption("--feature-gates").<Map<String, Boolean>>getValue());
        Vpa vpa = new VpaReader(gates).read(object);
        vpas.add(vpa);
        List<String> differences = new ArrayList<>();
        if (!version(object).equals(Kind.VPA.apiVersion())) {
            differences.add("it is read as " + Kind.VPA.apiVersion());
        }
        if (!vpa.recommender().equals(text("--recommender-name"))) {
            differences.add(
                    "its recommendation is left to recommender " + vpa.recommender() + ", which must keep running");
        }
        String only = text("--vpa-object-namespace");
        String namespace = vpa.key().namespace();
        if ((!only.isEmpty() && !only.equals(namespace))
                || Splitter.on(',')
                        .trimResults()
                        .splitToList(text("--ignored-vpa-object-namespaces"))
                        .contains(namespace)) {
            differences.add("it is not served, since the flags leave out its namespace");
        }
        try {
            new VpaValidation(gates).check(object, MissingNode.getInstance());
        } catch (BadInput e) {
            differences.add("it is served if it is stored already, but the webhook would refuse it as a new object: "
                    + e.getMessage());
        }
        return differences;
    }

    private List<String> predictive(Ref.Id id, JsonNode object) {
        requireVersion(PredictiveKinds.IHPA, object);
        Ihpa ihpa = Ihpa.read(object, new Trainings(Set.of()));
        ObjectNode generated = Kind.HPA.blank(id.key()).set("spec", ihpa.autoscaler());
        replicas.add(
                new Replicas(id, DeclaredAutoscaler.read(Kind.HPA, generated).autoscaler()));
        List<String> differences = new ArrayList<>();
        if (ihpa.imageRefused()) {
            differences.add("its own fitting image runs only if " + Trainings.FLAG + " lists "
                    + id.key().namespace());
        }
        Provider provider = ihpa.request().provider();
        if (!(provider instanceof Provider.Embedded)) {
            differences.add("forecasts come from the built-in forecaster, not from Prophet");
            String address = provider instanceof Provider.Datadog ? "--datadog-url" : "--prometheus-url";
            if (text(address).isEmpty()) {
                differences.add("add " + address + " to the command, since addresses come from flags alone");
            }
        }
        return differences;
    }

    private static void requireVersion(Kind kind, JsonNode object) {
        if (!version(object).equals(kind.apiVersion())) {
            throw new BadInput("apiVersion: " + version(object) + " is not served; write it as " + kind.apiVersion());
        }
    }

    private static String version(JsonNode object) {
        return object.path("apiVersion").asText();
    }

    private String text(String flag) {
        return settings.findOption(flag).getValue();
    }
}
