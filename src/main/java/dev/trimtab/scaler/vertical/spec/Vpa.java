package dev.trimtab.scaler.vertical.spec;

import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A VerticalPodAutoscaler.
 *
 * @param version its {@code resourceVersion}
 * @param wholeCores the containers whose CPU an annotation asks to round up to cores
 * @param shrinkable the containers that have enough history to be made smaller, as {@link #SHRINKABLE} lists them
 * @param automatic whether we made it for a {@link VerticalLabel}
 */
public record Vpa(
        Ref ref,
        String version,
        long generation,
        Instant created,
        Ref target,
        String recommender,
        UpdatePolicy update,
        ResourcePolicy resources,
        @Nullable StartupBoost boost,
        Set<String> wholeCores,
        Set<String> shrinkable,
        boolean automatic,
        VpaStatus status) {
    /** By this annotation the leader tells every replica's webhook, which has no history of its own. */
    public static final String SHRINKABLE = "trimtab.dev/shrinkable";

    public static final String DEFAULT_RECOMMENDER = "default";

    public Key key() {
        return ref.key();
    }

    public Optional<StartupBoost> boostOf(String container) {
        return Optional.ofNullable(resources.of(container).boost()).or(() -> Optional.ofNullable(boost));
    }

    /** Whether it changes pods at all. One that does not never competes with another. */
    public boolean touchesPods() {
        return update.mode() != UpdateMode.OFF
                || boost != null
                || resources.byContainer().values().stream().anyMatch(policy -> policy.boost() != null);
    }

    public Vpa withStatus(VpaStatus newStatus) {
        return new Vpa(
                ref,
                version,
                generation,
                created,
                target,
                recommender,
                update,
                resources,
                boost,
                wholeCores,
                shrinkable,
                automatic,
                newStatus);
    }

    public Vpa withShrinkable(Set<String> containers) {
        return new Vpa(
                ref,
                version,
                generation,
                created,
                target,
                recommender,
                update,
                resources,
                boost,
                wholeCores,
                containers,
                automatic,
                status);
    }

    /** A decision about this VPA, which the explanation of its target includes. */
    public Decision decision(Instant now, String topic, Action action, Reason reason, String message) {
        return Decision.of(now, Scaler.VERTICAL, ref, action, reason, message)
                .onTopic(topic)
                .about(target);
    }
}
