package dev.trimtab.simulation.scenario;

import dev.trimtab.decision.Scaler;
import dev.trimtab.horizontal.HorizontalConfig;
import dev.trimtab.nodes.NodesConfig;
import dev.trimtab.predictive.live.PredictiveConfig;
import dev.trimtab.vertical.VerticalConfig;
import dev.trimtab.vertical.live.Gates;
import java.util.List;
import java.util.Set;

/** What the flags of {@code run} come to. */
public record Settings(
        Set<Scaler> scalers,
        int maxDisruptions,
        HorizontalConfig horizontal,
        VerticalConfig vertical,
        Gates gates,
        NodesConfig nodes,
        PredictiveConfig predictive) {
    /** The command line's own parser. It throws {@link BadInput} that names the flag. */
    @FunctionalInterface
    public interface Parser {
        Settings parse(List<String> flags);
    }
}
