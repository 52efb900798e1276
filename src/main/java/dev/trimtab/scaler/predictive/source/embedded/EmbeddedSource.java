package dev.trimtab.scaler.predictive.source.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Usage;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.Ownership;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.source.MetricSource;
import dev.trimtab.scaler.predictive.source.Subject;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Keeps the totals of each poll in memory, and adds them to a ConfigMap when asked to save. */
public final class EmbeddedSource implements MetricSource {
    /** History outlasts an edit of the metric's goal, but not one of what is measured. */
    private record Id(String ownerUid, Key estimator, ForecastMetric.Type type, Ref.Id workload) {
        static Id of(Subject subject) {
            return new Id(
                    subject.owner().uid(),
                    subject.estimator(),
                    subject.metric().type(),
                    subject.workload().id());
        }
    }

    private static final String WORKLOAD = "trimtab.dev/history-of";

    private final ApiServer api;
    private final ClusterView view;
    private final Writes writes;
    private final Duration pollInterval;
    private final Map<Id, Recording> recordings = new ConcurrentHashMap<>();

    public EmbeddedSource(ApiServer api, ClusterView view, Writes writes, Duration pollInterval) {
        this.api = api;
        this.view = view;
        this.writes = writes;
        this.pollInterval = pollInterval;
    }

    /** Records one poll for these subjects, each with how much history it can use, and forgets all others. */
    public void record(Usage usage, Map<Subject, Duration> subjects) {
        recordings.keySet().retainAll(subjects.keySet().stream().map(Id::of).collect(Collectors.toSet()));
        subjects.forEach((subject, kept) -> WorkloadUsage.total(
                        view, usage, subject.workload(), subject.metric().type())
                .ifPresent(total -> recordings
                        .computeIfAbsent(Id.of(subject), _ -> new Recording())
                        .add(usage.polled(), total, kept)));
    }

    @Override
    public Series history(Subject subject, Instant from, Instant now) {
        return joined(stored(subject), subject, recording(subject).unsaved()).from(from);
    }

    @Override
    public List<MetricSample> recent(Subject subject, Instant now) {
        List<MetricSample> readings = recording(subject).recent();
        String failure = view.usage().failure();
        if (failure != null && view.usage().polled().isAfter(Instant.EPOCH)) {
            throw new QueryFailure(failure);
        }
        return readings;
    }

    @Override
    public Duration delay() {
        return pollInterval.multipliedBy(2).plusMinutes(1);
    }

    @Override
    public Duration warmUp() {
        return delay();
    }

    /** Throws {@link QueryFailure}; what was not saved is kept for the next time. */
    public void save(Subject subject, Instant from) {
        Recording recording = recording(subject);
        Series unsaved = recording.unsaved();
        if (unsaved.size() == 0 || writes.refusal().isPresent()) {
            return;
        }
        Optional<JsonNode> stored = stored(subject);
        ObjectMetaBuilder metadata = Metadata.of(keyOf(subject))
                .addToAnnotations(WORKLOAD, subject.workload().toString());
        stored.ifPresentOrElse(
                old -> metadata.withResourceVersion(Fields.resourceVersion(old)),
                () -> metadata.withOwnerReferences(Ownership.reference(subject.owner())));
        ConfigMap configMap =
                HistoryFormat.write(joined(stored, subject, unsaved).from(from), metadata.build());
        WriteResult outcome = stored.isPresent()
                ? writes.patch(Kind.CONFIG_MAP, keyOf(subject), Patch.merge(Json.tree(configMap)))
                : writes.create(Kind.CONFIG_MAP, configMap);
        if (!outcome.done()) {
            throw new QueryFailure("cannot save ConfigMap " + keyOf(subject) + ": " + outcome.problem());
        }
        recording.saved(unsaved);
    }

    private Recording recording(Subject subject) {
        if (subject.metric().type() == ForecastMetric.Type.EXTERNAL) {
            throw new QueryFailure(
                    "the embedded provider has CPU and memory alone; an External metric needs prometheus or datadog");
        }
        return Objects.requireNonNullElseGet(recordings.get(Id.of(subject)), Recording::new);
    }

    private static Series joined(Optional<JsonNode> stored, Subject subject, Series unsaved) {
        return stored.filter(configMap -> Fields.annotations(configMap)
                        .getOrDefault(WORKLOAD, subject.workload().toString())
                        .equals(subject.workload().toString()))
                .map(configMap -> HistoryFormat.read(configMap).merge(unsaved))
                .orElse(unsaved);
    }

    private Optional<JsonNode> stored(Subject subject) {
        Reply reply = api.get(Kind.CONFIG_MAP, keyOf(subject));
        if (reply.notFound()) {
            return Optional.empty();
        }
        if (!reply.ok()) {
            throw new QueryFailure("cannot read ConfigMap " + keyOf(subject) + ": " + reply.problem());
        }
        if (!Ownership.holds(subject.owner(), reply.body())) {
            throw new QueryFailure("ConfigMap " + keyOf(subject) + " exists and does not belong to this IHPA");
        }
        return Optional.of(reply.body());
    }

    private static Key keyOf(Subject subject) {
        return new Key(subject.namespace(), subject.estimator().name() + "-history");
    }
}
