package dev.trimtab.horizontal.live;

import dev.trimtab.cluster.Cluster;
import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.coordination.ReplicaTargets;
import dev.trimtab.horizontal.Autoscaler;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The cluster's HPAs and HorizontalScalers, by name and by target. */
public final class Autoscalers implements ReplicaTargets {

    private final Informer<Declared> hpas;
    private final Informer<Declared> scalers;
    private final List<Table<Declared>.Index<Ref.Id>> byTarget;

    public Autoscalers(Cluster cluster) {
        hpas = cluster.watch(Query.all(Kind.HPA), object -> Declared.read(Kind.HPA, object));
        scalers = cluster.watch(
                Query.all(Kind.HORIZONTAL_SCALER), object -> Declared.read(Kind.HORIZONTAL_SCALER, object));
        byTarget = Stream.of(hpas, scalers)
                .map(informer -> informer.table()
                        .<Ref.Id>index(
                                declared -> declared.autoscaler().target().id()))
                .toList();
    }

    public Informer<Declared> hpas() {
        return hpas;
    }

    public Informer<Declared> scalers() {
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
                .map(Declared::replicaTarget);
    }

    List<Autoscaler> targeting(Ref.Id workload) {
        return byTarget.stream()
                .flatMap(index -> index.get(workload).stream())
                .map(Declared::autoscaler)
                .toList();
    }
}
