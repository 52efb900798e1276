package dev.trimtab.tools.simulation.scenario;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.scaler.horizontal.spec.HorizontalConfig;
import dev.trimtab.scaler.nodes.NodesConfig;
import dev.trimtab.scaler.predictive.live.PredictiveConfig;
import dev.trimtab.scaler.vertical.VerticalConfig;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import java.util.List;
import java.util.Set;

/** What the flags of {@code run} come to. */
public record Settings(
        Set<Scaler> scalers,
        int maxDisruptions,
        boolean surge,
        HorizontalConfig horizontal,
        VerticalConfig vertical,
        FeatureGates gates,
        NodesConfig nodes,
        PredictiveConfig predictive) {
    /** The command line's own parser. It throws {@link BadInput} that names the flag. */
    @FunctionalInterface
    public interface Parser {
        Settings parse(List<String> flags);
    }
}
