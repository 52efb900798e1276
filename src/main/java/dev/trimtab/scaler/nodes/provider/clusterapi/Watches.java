package dev.trimtab.scaler.nodes.provider.clusterapi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Discovery;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.threads.CoreThread;
import dev.trimtab.platform.threads.Pulse;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The informers of Cluster API's four kinds. Each starts once the management cluster serves its kind. */
final class Watches implements Source, AutoCloseable {
    private static final String MACHINE = "Machine";
    private static final List<String> SCALABLE_KINDS = List.of(Scalable.SET, Scalable.DEPLOYMENT, Scalable.POOL);
    private static final Duration LOOK_AGAIN_WHILE_WAITING = Duration.ofSeconds(2);
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(15);
    private static final int FORBIDDEN = 403;

    /** After this, a kind whose first list keeps failing no longer holds up the groups of the other kinds. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** The first lists that we wait for, lest a decision take their groups' nodes and orders for nobody's. */
    private record FirstLists(List<Informer<Scalable>> informers, Instant awaitedUntil) {}

    private final Cluster management;
    private final ClusterApiConfig config;
    private final InstantSource clock;
    private final Broadcast<String> changes = new Broadcast<>();
    private final Map<String, Informer<Scalable>> scalables = new ConcurrentHashMap<>();
    private final Map<String, Informer<Machine>> machines = new ConcurrentHashMap<>();
    private final CoreThread finder = new CoreThread("clusterapi-discovery", Pulse.SHORT, this::keepLooking);
    private volatile String missing = "the discovery of Cluster API is under way";
    private volatile @Nullable FirstLists firstLists;

    Watches(Cluster management, ClusterApiConfig config, InstantSource clock) {
        this.management = management;
        this.config = config;
        this.clock = clock;
    }

    void start() {
        finder.start();
    }

    Multi<String> changes() {
        return changes.stream();
    }

    @Override
    public Optional<String> waitingFor() {
        FirstLists first = firstLists;
        if (first == null) {
            return Optional.of(missing);
        }
        return Source.all(required().toList())
                .waitingFor()
                .or(() -> Source.all(first.informers())
                        .waitingFor()
                        .filter(_ -> clock.instant().isBefore(first.awaitedUntil())));
    }

    Optional<String> staleness() {
        return Stream.concat(machines.values().stream(), scalables.values().stream())
                .flatMap(informer -> informer.staleness().stream())
                .findFirst();
    }

    Kind machineKind() {
        return requireNonNull(machines.get(MACHINE)).kind();
    }

    Kind setKind() {
        return requireNonNull(scalables.get(Scalable.SET)).kind();
    }

    List<Machine> machines() {
        return requireNonNull(machines.get(MACHINE)).all();
    }

    /** Of the kinds that have been listed in full. One that we may not list hides only its own groups. */
    List<Scalable> scalables() {
        return scalables.values().stream()
                .filter(Informer::synced)
                .flatMap(informer -> informer.all().stream())
                .toList();
    }

    @Override
    public void close() {
        finder.stop();
    }

    private Stream<Informer<?>> required() {
        return Stream.of(requireNonNull(machines.get(MACHINE)), requireNonNull(scalables.get(Scalable.SET)));
    }

    private void keepLooking() throws InterruptedException {
        while (!finder.stopping()) {
            look();
            Pulse.sleep(firstLists == null ? LOOK_AGAIN_WHILE_WAITING : LOOK_AGAIN);
        }
    }

    private void look() {
        try {
            watch(MACHINE, machines, (_, object) -> Machine.read(object, config));
            SCALABLE_KINDS.forEach(
                    name -> watch(name, scalables, (kind, object) -> Scalable.read(kind, object, config)));
        } catch (Failure | BadInput e) {
            missing = String.valueOf(e.getMessage());
            return;
        }
        if (!machines.containsKey(MACHINE) || !scalables.containsKey(Scalable.SET)) {
            missing = "Cluster API's CRDs are not installed (" + config.group() + ")";
        } else if (firstLists == null) {
            firstLists = new FirstLists(
                    scalables.values().stream().filter(this::mayList).toList(),
                    clock.instant().plus(PATIENCE));
        }
    }

    private boolean mayList(Informer<?> informer) {
        return informer.synced()
                || management
                                .api()
                                .get(informer.kind().path(config.namespace()) + "?limit=1")
                                .code()
                        != FORBIDDEN;
    }

    /** Also moves to another version when an upgrade of Cluster API has withdrawn the one that we watch. */
    private <T> void watch(String name, Map<String, Informer<T>> informers, BiFunction<Kind, JsonNode, T> decoder) {
        Informer<T> current = informers.get(name);
        if (current != null && !current.absent()) {
            return;
        }
        find(name)
                .filter(kind -> current == null || !kind.equals(current.kind()))
                .ifPresent(kind -> {
                    Informer<T> informer = management.watch(
                            Query.all(kind).in(config.namespace()), object -> decoder.apply(kind, object));
                    informer.listen(change -> changes.send(name + " " + change.key()));
                    informers.put(name, informer);
                });
    }

    private Optional<Kind> find(String kind) {
        Discovery discovery = management.discovery();
        List<String> versions =
                config.version().isEmpty() ? discovery.versions(config.group()) : List.of(config.key(config.version()));
        return versions.stream()
                .flatMap(version -> discovery.findIn(version, kind).stream())
                .map(Discovery.Served::kind)
                .findFirst();
    }
}
