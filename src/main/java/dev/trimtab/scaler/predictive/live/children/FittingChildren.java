package dev.trimtab.scaler.predictive.live.children;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.trimtab.api.predictive.Fitting;
import dev.trimtab.api.predictive.FittingJobSpec;
import dev.trimtab.api.predictive.MetricProvider;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.forecast.ChangePointConfig;
import dev.trimtab.scaler.predictive.forecast.Forecaster;
import dev.trimtab.scaler.predictive.spec.FittingJobObject;
import dev.trimtab.scaler.predictive.spec.Names;
import dev.trimtab.scaler.predictive.spec.Provider;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpecBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobTemplateSpec;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a FittingJob owns: the input of a fitting image, and the CronJob that runs it or only asks us to train. */
public record FittingChildren(FittingJobObject fitting) {
    private static final String CONTAINER = "fittingjob";
    private static final String CONFIG_VOLUME = "fittingjob-config";
    private static final int REQUEST_KEPT_SECONDS = 600;

    /** The file {@code config.json}. */
    @RegisterForReflection
    record ImageInput(
            Map<String, Map<String, String>> provider,
            String targetMetricsName,
            String seasonality,
            String customConfig,
            String dataConfigMapName,
            String dataConfigMapNamespace,
            Map<String, String> targetTags,
            Fitting.ChangePoints changePointDetection) {}

    public ConfigMap config() {
        Forecaster forecaster = fitting.training().forecaster();
        ChangePointConfig points = forecaster.changePoints();
        // The fields are part of the contract; the keys come as environment variables.
        Map<String, String> keys =
                fitting.provider() instanceof Provider.Datadog ? ImmutableMap.of("apikey", "", "appkey", "") : Map.of();
        ImageInput input = new ImageInput(
                Map.of(String.valueOf(fitting.provider().withoutKeys().name()), keys),
                "sum:" + fitting.metricName(),
                forecaster.seasonality().name().toLowerCase(Locale.ROOT),
                Objects.toString(spec().customConfig, ""),
                fitting.dataConfigMap(),
                fitting.header().key().namespace(),
                new TreeMap<>(Fields.map(fitting.spec().at("/metric/selector/matchLabels"))),
                new Fitting.ChangePoints(
                        points.percentageThreshold(),
                        points.windowSize(),
                        points.trajectoryRows(),
                        points.trajectoryFeatures(),
                        points.testRows(),
                        points.testFeatures(),
                        points.lag()));
        return new ConfigMapBuilder()
                .withMetadata(
                        Children.metadata(configName(), fitting.header().ref()).build())
                .addToData("config.json", Json.tree(input).toString())
                .build();
    }

    /** Throws {@link BadInput} if the fields for the pod are not a pod's. */
    public CronJob cronJob() {
        boolean builtIn = fitting.training().builtIn();
        return new CronJobBuilder()
                .withMetadata(Children.metadata(
                                Names.ofCronJob(fitting.header().key().name()),
                                fitting.header().ref())
                        .build())
                .withNewSpec()
                .withSchedule(fitting.training().cron())
                .withTimeZone("Etc/UTC")
                .withConcurrencyPolicy("Forbid")
                .withSuspend(builtIn)
                .withJobTemplate(new JobTemplateSpec(
                        new ObjectMetaBuilder()
                                .addToLabels(Children.LABEL, "true")
                                .build(),
                        builtIn ? request() : job(spec())))
                .endSpec()
                .build();
    }

    /** A Job that needs no completion ends at once without a pod. That it was created is the whole request. */
    private static JobSpec request() {
        return running(
                        new PodSpecBuilder().withAutomountServiceAccountToken(false),
                        new ContainerBuilder().withImage("registry.k8s.io/pause:3.10"))
                .withCompletions(0)
                .withParallelism(0)
                .withTtlSecondsAfterFinished(REQUEST_KEPT_SECONDS)
                .build();
    }

    private JobSpec job(FittingJobSpec spec) {
        Ref owner = fitting.header().owner();
        String ihpasAccount = owner != null && fitting.header().generated()
                ? Names.of(owner.key().name())
                : null;
        PodSpecBuilder pod = new PodSpecBuilder()
                .withServiceAccountName(spec.serviceAccountName == null ? ihpasAccount : spec.serviceAccountName)
                .withAffinity(spec.affinity == null ? null : Json.bind(spec.affinity, Affinity.class))
                .withImagePullSecrets(spec.imagePullSecrets)
                .withNodeSelector(spec.nodeSelector)
                .withTolerations(each(spec.tolerations, Toleration.class))
                .withVolumes(each(spec.volumes, Volume.class));
        // A volume of this name that the user brings, such as a Secret with keys in its config.json, replaces ours.
        if (!pod.hasMatchingVolume(volume -> CONFIG_VOLUME.equals(volume.getName()))) {
            pod.addNewVolume()
                    .withName(CONFIG_VOLUME)
                    .withNewConfigMap()
                    .withName(configName())
                    .endConfigMap()
                    .endVolume();
        }
        ContainerBuilder container = new ContainerBuilder()
                .withImage(spec.image)
                .withImagePullPolicy(spec.imagePullPolicy)
                .withCommand(spec.command)
                .withArgs(spec.args)
                .withEnv(each(spec.env, EnvVar.class))
                .withEnvFrom(spec.envFrom)
                .withResources(spec.resources == null ? null : Json.bind(spec.resources, ResourceRequirements.class));
        Optional.ofNullable(spec.provider)
                .map(MetricProvider::datadog)
                .map(MetricProvider.Datadog::keysFrom)
                .ifPresent(container::addAllToEnvFrom);
        pod.buildVolumes()
                .forEach(volume -> container
                        .addNewVolumeMount()
                        .withName(volume.getName())
                        .withMountPath("/" + volume.getName())
                        .endVolumeMount());
        return running(pod, container)
                .withActiveDeadlineSeconds(spec.activeDeadlineSeconds)
                .withBackoffLimit(spec.backoffLimit)
                .withCompletions(spec.completions)
                .build();
    }

    private static JobSpecBuilder running(PodSpecBuilder pod, ContainerBuilder container) {
        return new JobSpecBuilder()
                .withNewTemplate()
                .withSpec(pod.withRestartPolicy("OnFailure")
                        .withContainers(container.withName(CONTAINER).build())
                        .build())
                .endTemplate();
    }

    private static <T> List<T> each(@Nullable List<JsonNode> items, Class<T> type) {
        return items == null
                ? List.of()
                : items.stream().map(item -> Json.bind(item, type)).toList();
    }

    private FittingJobSpec spec() {
        return Json.bind(fitting.spec(), FittingJobSpec.class);
    }

    private String configName() {
        return Names.ofConfig(fitting.header().key().name());
    }
}
