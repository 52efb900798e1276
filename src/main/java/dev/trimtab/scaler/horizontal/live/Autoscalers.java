package dev.trimtab.scaler.horizontal.live;

import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Table;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.scaler.horizontal.spec.Autoscaler;
import dev.trimtab.scaler.horizontal.spec.DeclaredAutoscaler;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The cluster's HPAs and HorizontalScalers, by name and by target. */
public final class Autoscalers implements ReplicaTargets {

    private final Informer<DeclaredAutoscaler> hpas;
    private final Informer<DeclaredAutoscaler> scalers;
    private final List<Table<DeclaredAutoscaler>.Index<Ref.Id>> byTarget;

    public Autoscalers(Cluster cluster) {
        hpas = cluster.watch(Query.all(Kind.HPA), object -> DeclaredAutoscaler.read(Kind.HPA, object));
        scalers = cluster.watch(
                Query.all(Kind.HORIZONTAL_SCALER), object -> DeclaredAutoscaler.read(Kind.HORIZONTAL_SCALER, object));
        byTarget = Stream.of(hpas, scalers)
                .map(informer -> informer.table()
                        .<Ref.Id>index(
                                declared -> declared.autoscaler().target().id()))
                .toList();
    }

    public Informer<DeclaredAutoscaler> hpas() {
        return hpas;
    }

    public Informer<DeclaredAutoscaler> scalers() {
        return scalers;
    }

    /** A workload's HPA wins over its HorizontalScaler, which then does nothing. */
    @Override
    public Optional<ReplicaTargets.Target> of(Ref.Id workload) {
        return byTarget.stream()
                .flatMap(index ->
                        index.get(workload).stream()
                                .min(Comparator.comparing(
                                        it -> it.autoscaler().ref().key()))
                                .stream())
                .findFirst()
                .map(DeclaredAutoscaler::replicaTarget);
    }

    public List<Autoscaler> targeting(Ref.Id workload) {
        return byTarget.stream()
                .flatMap(index -> index.get(workload).stream())
                .map(DeclaredAutoscaler::autoscaler)
                .toList();
    }
}
