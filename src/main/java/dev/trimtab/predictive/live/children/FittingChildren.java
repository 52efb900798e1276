package dev.trimtab.predictive.live.children;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.api.predictive.Fitting;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.predictive.Training;
import dev.trimtab.predictive.forecast.ChangePointConfig;
import dev.trimtab.predictive.live.objects.FittingJobObject;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Names;
import dev.trimtab.predictive.live.objects.Provider;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a FittingJob owns: the input of a fitting image, and the CronJob that runs it or only asks us to train. */
public record FittingChildren(FittingJobObject fitting) {
    private static final String CONTAINER = "fittingjob";
    private static final String CONFIG_VOLUME = "fittingjob-config";
    private static final int REQUEST_KEPT_SECONDS = 600;

    public List<Child> all() {
        return List.of(config(), cronJob());
    }

    private Child config() {
        Training training = fitting.training();
        ObjectNode config = Json.object();
        ObjectNode provider = config.putObject("provider")
                .putObject(String.valueOf(fitting.provider().withoutKeys().name()));
        if (fitting.provider() instanceof Provider.Datadog) {
            // The fields are part of the contract; the keys come as environment variables.
            provider.put("apikey", "").put("appkey", "");
        }
        config.put("targetMetricsName", "sum:" + fitting.metricName())
                .put("seasonality", training.forecaster().seasonality().name().toLowerCase(Locale.ROOT))
                .put("customConfig", fitting.spec().path("customConfig").asText())
                .put("dataConfigMapName", fitting.dataConfigMap())
                .put("dataConfigMapNamespace", key().namespace());
        config.set(
                "targetTags", Json.tree(new TreeMap<>(Fields.map(fitting.spec().at("/metric/selector/matchLabels")))));
        ChangePointConfig points = training.forecaster().changePoints();
        config.set(
                "changePointDetection",
                Json.tree(new Fitting.ChangePoints(
                        points.percentageThreshold(),
                        points.windowSize(),
                        points.trajectoryRows(),
                        points.trajectoryFeatures(),
                        points.testRows(),
                        points.testFeatures(),
                        points.lag())));
        return child(Kind.CONFIG_MAP, Names.ofConfig(key().name()))
                .with("data", Map.of("config.json", config.toString()));
    }

    private Child cronJob() {
        boolean builtIn = fitting.training().builtIn();
        ObjectNode spec = Json.object()
                .put("schedule", fitting.training().cron())
                .put("timeZone", "Etc/UTC")
                .put("concurrencyPolicy", "Forbid")
                .put("suspend", builtIn);
        ObjectNode template = spec.putObject("jobTemplate");
        template.putObject("metadata").putObject("labels").put(Child.LABEL, "true");
        ObjectNode job = template.putObject("spec");
        ObjectNode pod = job.withObject("/template/spec").put("restartPolicy", "OnFailure");
        ObjectNode container = pod.putArray("containers").addObject().put("name", CONTAINER);
        if (builtIn) {
            // A Job that needs no completion ends at once without a pod. That it was created is the whole request.
            job.put("completions", 0).put("parallelism", 0).put("ttlSecondsAfterFinished", REQUEST_KEPT_SECONDS);
            pod.put("automountServiceAccountToken", false);
            container.put("image", "registry.k8s.io/pause:3.10");
        } else {
            copy(job, "activeDeadlineSeconds", "backoffLimit", "completions");
            describe(pod, container);
        }
        return child(Kinds.CRON_JOB, Names.ofCronJob(key().name())).with("spec", spec);
    }

    private void describe(ObjectNode pod, ObjectNode container) {
        Ref owner = fitting.header().owner();
        if (owner != null && fitting.header().generated()) {
            pod.put("serviceAccountName", Names.of(owner.key().name()));
        }
        copy(pod, "affinity", "imagePullSecrets", "nodeSelector", "tolerations", "volumes", "serviceAccountName");
        copy(container, "image", "args", "command", "env", "envFrom", "imagePullPolicy", "resources");
        fitting.spec()
                .at("/provider/datadog/keysFrom")
                .forEach(source -> container.withArrayProperty("envFrom").add(source));
        ArrayNode volumes = pod.withArrayProperty("volumes");
        // A volume of this name that the user brings, such as a Secret with keys in its config.json, takes the place of
        // ours.
        if (volumes.valueStream()
                .noneMatch(volume -> volume.path("name").asText().equals(CONFIG_VOLUME))) {
            volumes.addObject()
                    .put("name", CONFIG_VOLUME)
                    .putObject("configMap")
                    .put("name", Names.ofConfig(key().name()));
        }
        volumes.valueStream()
                .map(volume -> volume.path("name").asText())
                .forEach(name -> container
                        .withArrayProperty("volumeMounts")
                        .addObject()
                        .put("name", name)
                        .put("mountPath", "/" + name));
    }

    private void copy(ObjectNode to, String... fields) {
        Stream.of(fields)
                .filter(fitting.spec()::hasNonNull)
                .forEach(field -> to.set(field, fitting.spec().get(field).deepCopy()));
    }

    private Child child(Kind kind, String name) {
        return Child.of(kind, new Key(key().namespace(), name), fitting.header().ref());
    }

    private Key key() {
        return fitting.header().key();
    }
}
