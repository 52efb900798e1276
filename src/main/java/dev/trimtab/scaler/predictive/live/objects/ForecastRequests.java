package dev.trimtab.scaler.predictive.live.objects;

import com.google.common.base.Suppliers;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Table;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Change;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.scaler.predictive.spec.EstimatorObject;
import dev.trimtab.scaler.predictive.spec.FittingJobObject;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.ObjectHeader;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Trainings;
import dev.trimtab.scaler.predictive.spec.Twin;
import io.smallrye.mutiny.Multi;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The watches of the three kinds, and the forecasts that they ask for. */
public final class ForecastRequests {
    private final Informer<Ihpa> ihpas;
    private final Informer<FittingJobObject> fittingJobs;
    private final Informer<EstimatorObject> estimators;
    private final Table<Ihpa>.Index<Ref.Id> byTarget;
    private final Table<FittingJobObject>.Index<Key> fittingByResults;
    private final Table<EstimatorObject>.Index<Key> estimatorsByResults;
    private final Supplier<String> clusterUid;

    public ForecastRequests(Cluster cluster, Trainings trainings, Informer<EstimatorObject> estimators) {
        this.ihpas = cluster.watch(Query.all(PredictiveKinds.IHPA), object -> Ihpa.read(object, trainings));
        this.fittingJobs = cluster.watch(
                Query.all(PredictiveKinds.FITTING_JOB), object -> FittingJobObject.read(object, trainings));
        this.estimators = estimators;
        this.byTarget = ihpas.table().index(ihpa -> ihpa.scaling().target().id());
        this.fittingByResults = fittingJobs.table().index(FittingJobObject::results);
        this.estimatorsByResults =
                estimators.table().index(estimator -> estimator.twin().results());
        this.clusterUid = Suppliers.memoize(() -> {
            Reply reply = cluster.api().get(Kind.NAMESPACE, Key.clusterWide("kube-system"));
            if (!reply.ok()) {
                throw new Failure("cannot read namespace kube-system, whose UID names the cluster: " + reply.problem());
            }
            return Fields.uid(reply.body());
        });
    }

    public List<Informer<?>> informers() {
        return List.of(ihpas, fittingJobs, estimators);
    }

    public Informer<Ihpa> ihpas() {
        return ihpas;
    }

    public Informer<FittingJobObject> fittingJobs() {
        return fittingJobs;
    }

    public Informer<EstimatorObject> estimators() {
        return estimators;
    }

    /** Throws {@link Failure} until it has been read once. */
    public String clusterUid() {
        return clusterUid.get();
    }

    public static Ref.Id idOfIhpa(Key key) {
        return new Ref.Id(PredictiveKinds.IHPA.kind(), key);
    }

    public Optional<Ihpa> ihpa(Ref.Id source) {
        return source.kind().equals(PredictiveKinds.IHPA.kind())
                ? ihpas.get(source.key()).filter(ihpa -> !ihpa.header().deleting())
                : Optional.empty();
    }

    public Optional<ForecastRequest> get(Ref.Id source) {
        return source.kind().equals(PredictiveKinds.IHPA.kind())
                ? ihpa(source).map(Ihpa::request)
                : estimators
                        .get(source.key())
                        .filter(estimator -> !estimator.header().generated())
                        .map(estimator -> estimator.request(
                                fittingByResults.get(estimator.twin().results()).stream()
                                        .min(Comparator.comparing(
                                                job -> job.header().key()))));
    }

    /** Whether the object is there, even if it cannot be read. */
    public boolean exists(Ref.Id id) {
        return informers().stream()
                .filter(informer -> informer.kind().kind().equals(id.kind()))
                .anyMatch(informer -> informer.get(id.key()).isPresent() || informer.isUnreadable(id.key()));
    }

    /** A twin's Estimator, unless its name is taken by one that is not this order's. */
    public Optional<EstimatorObject> estimatorOf(ForecastRequest request, Twin twin) {
        return estimators
                .get(twin.key())
                .filter(estimator -> Stream.concat(
                                Stream.of(estimator.header().ref()),
                                Stream.ofNullable(estimator.header().owner()))
                        .anyMatch(each -> each.uid().equals(request.source().uid())));
    }

    public List<FittingJobObject> fittingJobsOf(Twin twin) {
        return fittingByResults.get(twin.results());
    }

    /** The IHPAs that scale this workload. */
    public List<Ref.Id> scaling(Ref.Id workload) {
        return byTarget.get(workload).stream()
                .map(ihpa -> ihpa.header().ref().id())
                .toList();
    }

    /** Whose forecasts this ConfigMap holds. */
    public List<Ref.Id> keptIn(Key configMap) {
        return estimatorsByResults.get(configMap).stream()
                .map(EstimatorObject::header)
                .map(ForecastRequests::sourceOf)
                .toList();
    }

    /** The sources that exist at subscription, and then each whose order may have changed. A status is no change. */
    public Multi<Ref.Id> changes() {
        return Broadcast.merged(List.of(
                edits(ihpas, Ihpa::header).map(ihpa -> ihpa.header().ref().id()),
                edits(estimators, EstimatorObject::header).map(estimator -> sourceOf(estimator.header())),
                edits(fittingJobs, FittingJobObject::header).onItem().transformToIterable(job -> keptIn(job.results())),
                Multi.createFrom()
                        .items(() -> Stream.concat(
                                        ihpas.all().stream().map(Ihpa::header),
                                        estimators.all().stream().map(EstimatorObject::header))
                                .map(ForecastRequests::sourceOf))));
    }

    private static <T> Multi<T> edits(Informer<T> informer, Function<T, ObjectHeader> header) {
        return informer.changes().filter(change -> change.alters(header)).map(Change::latest);
    }

    private static Ref.Id sourceOf(ObjectHeader header) {
        Ref owner = header.owner();
        return owner != null && header.generated()
                ? idOfIhpa(owner.key())
                : header.ref().id();
    }
}
