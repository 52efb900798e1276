package dev.trimtab.scaler.nodes;

import dev.trimtab.scaler.nodes.buffer.Buffers;
import dev.trimtab.scaler.nodes.drain.DrainConfig;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.scaler.nodes.health.HealthConfig;
import dev.trimtab.scaler.nodes.scaledown.DownConfig;
import dev.trimtab.scaler.nodes.scaleup.Expander;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig;
import java.time.Duration;

/** The flags that the node scaler's decisions depend on. */
public record NodesConfig(
        Duration scanInterval,
        boolean scaleUpFromZero,
        boolean consolidate,
        Buffers.Config buffers,
        HealthConfig health,
        ScaleUpConfig up,
        DownConfig down,
        DrainRules.Config drainRules,
        DrainConfig drain) {
    public boolean usesPrices() {
        return consolidate || up.expanders().contains(Expander.PRICE);
    }
}
