package dev.trimtab.platform.incumbent;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.UpstreamContainer;
import dev.trimtab.core.model.UpstreamProgram;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sign that another autoscaler runs.
 *
 * @param evidence its pod, or an object that it keeps fresh
 * @param container null unless the evidence is a pod
 */
public record IncumbentEvidence(
        UpstreamProgram program, Ref evidence, @Nullable UpstreamContainer container) {
    /** On a pod whose program acts on another cluster, or that only looks like one of these programs. */
    private static final String OPT_OUT = "trimtab.dev/incumbent";

    /** A pod that is starting or restarting counts, or a scaler would act in each gap. */
    public static Stream<IncumbentEvidence> in(Pod pod, Instant now) {
        Instant deletion = pod.deletion();
        boolean gone = pod.finished() || (deletion != null && deletion.isBefore(now));
        return gone || "false".equals(pod.annotations().get(OPT_OUT))
                ? Stream.empty()
                : pod.spec().upstream().stream()
                        .map(container -> new IncumbentEvidence(container.program(), pod.ref(), container));
    }

    /**
     * The scaler that stands down for it. A recommender of another name serves other VPAs, and a nanny concerns one
     * container alone.
     */
    public Optional<Scaler> replacedBy(String ownRecommender) {
        String recommender =
                container == null ? ownRecommender : container.flags().getOrDefault("recommender-name", "default");
        return switch (program) {
            case CLUSTER_AUTOSCALER -> Optional.of(Scaler.NODES);
            case UPDATER, ADMISSION_CONTROLLER -> Optional.of(Scaler.VERTICAL);
            case RECOMMENDER -> Optional.of(Scaler.VERTICAL).filter(_ -> recommender.equals(ownRecommender));
            case INTELLIGENT_HPA -> Optional.of(Scaler.PREDICTIVE);
            case NANNY, KARPENTER -> Optional.empty();
        };
    }

    @Override
    public String toString() {
        return container == null
                ? evidence + " is live, so " + program.title() + " is still running"
                : program.title() + " is still running in " + evidence;
    }
}
