package dev.trimtab.predictive.live;

import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
import dev.trimtab.model.Selector;
import dev.trimtab.predictive.Knowledge;
import dev.trimtab.predictive.Training;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Provider;
import dev.trimtab.predictive.live.objects.Twin;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reading and training of one metric. One history pass at a time changes it; others read what it knows. */
final class Track {
    /** What must stay the same for knowledge to stay true. */
    record Premise(
            String ownerUid,
            Ref.@Nullable Id target,
            String name,
            Selector selector,
            Provider provider,
            Training training,
            Key results) {
        static Premise of(Order order, Twin twin) {
            Ref target = order.subject(twin).target();
            return new Premise(
                    order.source().uid(),
                    target == null ? null : target.id(),
                    twin.metric().baseName(),
                    twin.metric().selector(),
                    order.provider(),
                    twin.estimation().training(),
                    twin.results());
        }
    }

    final Premise premise;
    volatile Knowledge knowledge = Knowledge.NONE;

    /** Why the last training, or the last look at a fitting image's result, failed. */
    volatile @Nullable String trainingFailure;

    @Nullable
    Instant firstReading;

    Instant nextReading = Instant.EPOCH;
    Instant nextTraining = Instant.EPOCH;

    /** The Jobs that have asked for training, by UID. */
    Set<String> requests = Set.of();

    Optional<Long> resultVersion = Optional.empty();
    boolean unsaved;

    Track(Premise premise) {
        this.premise = premise;
    }
}
