package dev.trimtab.tools.migration;

import com.google.common.base.Splitter;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What differs about a flag that {@code run} accepts. No parser knows this: it follows from being one process. */
final class Differences {
    private static final String IDLE = "it is the longest wait between passes, and an event starts one at once";

    private Differences() {}

    /** Why the flag is better left out of the equivalent command, if it is. */
    static Optional<String> leftOut(Argument argument) {
        if (argument.secret()) {
            return Optional.of("left out, since it may be a secret; set " + argument.variable() + " from a Secret");
        }
        return Optional.ofNullable(
                switch (argument.name()) {
                    case "--http-port" ->
                        "left out: one port serves all scalers' metrics, and the manifests' probes expect the default";
                    case "--https-port" -> "left out: the manifests' Service expects the default";
                    case "--leader-elect" ->
                        "left out: the manifests run two replicas, which always stand for Lease trimtab";
                    default -> null;
                });
    }

    static List<String> of(Argument argument) {
        if (argument.namesFile()) {
            return List.of("mount this file in Trimtab's pod; its content was not checked");
        }
        return switch (argument.name()) {
            case "--scan-interval", "--updater-interval" -> List.of(IDLE);
            case "--kube-api-qps", "--kube-api-burst" ->
                List.of("it limits writes alone, and those of all scalers together");
            case "--namespace" -> List.of("it also holds Trimtab's Lease and Secret, so install Trimtab there");
            case "--v" -> List.of("there are two levels: 4 or more logs details");
            case "--feature-gates" ->
                Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToStream(argument.value())
                        .map(entry -> entry.replaceFirst("=.*", ""))
                        .filter(gate ->
                                FeatureGates.of(Map.of(gate, true)).equals(FeatureGates.of(Map.of(gate, false))))
                        .map(gate -> "gate " + gate + " has no effect")
                        .toList();
            default -> List.of();
        };
    }
}
