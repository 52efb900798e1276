package dev.trimtab.platform.actuation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.cluster.decode.Fields;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ClusterRole of the manifests. It owns what the process registers for itself, so that the garbage collector
 * removes that however Trimtab is uninstalled.
 */
public final class InstallationOwner implements Source {
    /** Rights end a moment after the role does. What is created in that moment must not outlive it. */
    private static final Duration REMEMBERED = Duration.ofMinutes(1);

    private record Deleted(Ref role, Instant at) {}

    private final Key key;
    private final Informer<Ref> role;
    private final InstantSource clock;
    private volatile @Nullable Deleted deleted;

    public InstallationOwner(Cluster cluster, String name, InstantSource clock) {
        this.key = Key.clusterWide(name);
        this.clock = clock;
        role = cluster.watch(
                Query.named(Kind.CLUSTER_ROLE, key).metadataOnly().ifAllowed(),
                object -> Kind.CLUSTER_ROLE.ref(key, Fields.uid(object)));
        role.listen(change -> deleted = change.after() == null ? new Deleted(change.latest(), clock.instant()) : null);
    }

    @Override
    public Optional<String> waitingFor() {
        return role.waitingFor();
    }

    /** Does nothing where Trimtab runs without its manifests. */
    public void claim(ObjectNode object) {
        owner().ifPresent(owner -> Ownership.claim(object, owner));
    }

    /** For an object that goes when the installation does. */
    public ObjectMetaBuilder metadata(Key key) {
        return Metadata.of(key)
                .withOwnerReferences(owner().map(Ownership::reference).stream().toList());
    }

    /** Whether an object with this controller needs no {@link #claim}. */
    public boolean settled(@Nullable Ref controller) {
        return owner().map(owner -> owner.equals(controller)).orElse(true);
    }

    private Optional<Ref> owner() {
        return role.get(key)
                .or(() -> Optional.ofNullable(deleted)
                        .filter(gone -> gone.at().plus(REMEMBERED).isAfter(clock.instant()))
                        .map(Deleted::role));
    }
}
