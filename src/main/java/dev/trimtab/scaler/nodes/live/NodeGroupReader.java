package dev.trimtab.scaler.nodes.live;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.scaler.nodes.health.ProviderReading;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the provider apart from the passes, so that a call that hangs holds none of them up. */
public final class NodeGroupReader implements Source {
    /** Beyond the scan interval. Nothing is decided on a reading that is older. */
    private static final Duration OLDEST = Duration.ofMinutes(2);

    private final CloudProvider provider;
    private final ClusterView view;
    private final Duration oldest;
    private final InstantSource clock;

    private volatile @Nullable ProviderReading latest;
    private volatile String problem = "the provider has not been read yet";

    public NodeGroupReader(CloudProvider provider, ClusterView view, Duration scanInterval, InstantSource clock) {
        this.provider = provider;
        this.view = view;
        this.oldest = OLDEST.plus(scanInterval);
        this.clock = clock;
    }

    /** Returns whether the groups differ from the last reading's. */
    public boolean read(Instant now) {
        ProviderReading before = latest;
        ProviderReading after;
        try {
            after = new ProviderReading(provider.refresh(view.nodes().all()), now);
        } catch (RuntimeException e) {
            problem = "the provider cannot be read: " + (e instanceof Failure ? e.getMessage() : e);
            if (before == null) {
                return false;
            }
            after = before.unreadable(problem);
        }
        if (before != null && before.groups().equals(after.groups())) {
            // The equal groups that are old already stay, so that the new ones die young.
            latest = new ProviderReading(before.groups(), after.asked());
            return false;
        }
        latest = after;
        return true;
    }

    public ProviderReading current() {
        ProviderReading fleet = requireNonNull(latest);
        return fleet.asked().plus(oldest).isBefore(clock.instant())
                ? fleet.unreadable("the provider has not answered since "
                        + Instant.ofEpochSecond(fleet.asked().getEpochSecond()))
                : fleet;
    }

    @Override
    public Optional<String> waitingFor() {
        return latest == null ? provider.waitingFor().or(() -> Optional.of(problem)) : Optional.empty();
    }
}
