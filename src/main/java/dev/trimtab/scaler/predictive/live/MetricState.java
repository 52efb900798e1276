package dev.trimtab.scaler.predictive.live;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Selector;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.Training;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.Provider;
import dev.trimtab.scaler.predictive.spec.Twin;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The reading and training of one metric. Each has a pass of its own, and the two may run at once. */
final class MetricState {
    /** What must stay the same for knowledge to stay true. */
    record Premise(
            String ownerUid,
            Ref.@Nullable Id target,
            String name,
            Selector selector,
            Provider provider,
            Training training,
            Key results) {
        static Premise of(ForecastRequest request, Twin twin) {
            Ref target = request.subject(twin).target();
            return new Premise(
                    request.source().uid(),
                    target == null ? null : target.id(),
                    twin.metric().baseName(),
                    twin.metric().selector(),
                    request.provider(),
                    twin.estimation().training(),
                    twin.results());
        }
    }

    final Premise premise;
    private Knowledge knowledge = Knowledge.NONE;

    /** By step, what was forecast for it while it still lay ahead. */
    final NavigableMap<Instant, Double> foretold = new ConcurrentSkipListMap<>();

    /** Why the last training, or the last look at a fitting image's result, failed. */
    volatile @Nullable String trainingFailure;

    /** Whether the provider answered when it was last asked, even if with nothing. */
    volatile boolean answers;

    /** Until when the provider's last answer counts as current. */
    volatile Instant expires = Instant.MAX;

    volatile Instant nextTraining = Instant.EPOCH;

    // The reading pass's own.
    @Nullable
    Instant firstReading;

    Instant nextReading = Instant.EPOCH;
    Optional<Long> resultVersion = Optional.empty();
    Instant resultRead = Instant.EPOCH;

    // The training pass's own. Requests are the Jobs that have asked for training, by UID.
    Set<String> requests = Set.of();
    boolean unsaved;

    MetricState(Premise premise) {
        this.premise = premise;
    }

    /** A provider that has not answered in time counts as failing, so that no old value passes for a current one. */
    synchronized Knowledge knowledge(Instant now) {
        return knowledge.outage() == null && !expires.isAfter(now)
                ? knowledge.failed(expires, "its last value is too old, and the provider has given no newer one")
                : knowledge;
    }

    synchronized Knowledge learn(UnaryOperator<Knowledge> change) {
        knowledge = change.apply(knowledge);
        return knowledge;
    }
}
