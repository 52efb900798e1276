package dev.trimtab.scaler.vertical.live;

import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.scaler.vertical.recommender.Advisor;
import dev.trimtab.scaler.vertical.spec.Vpa;
import io.smallrye.mutiny.Multi;
import java.time.Instant;
import java.util.Optional;

/** Where histories come from when the process starts. Calls for one VPA do not overlap. */
public interface HistoryStore extends Source {
    /** Gives the advisor whatever it has not been given yet. Called before every pass, so it is cheap when there is none. */
    Optional<Decision> load(Vpa vpa, Advisor advisor, Instant now);

    /** The VPAs for which {@link #load} has something new. */
    Multi<Key> arrivals();

    /** Returns why something could not be saved, if it could not. */
    Optional<String> save(Vpa vpa, Advisor advisor, Writes writes, Instant now);

    /** The VPA's advisor has been dropped, so the next one gets everything again. */
    void forget(Key vpa);
}
