package dev.trimtab.nodes;

import dev.trimtab.nodes.down.DownConfig;
import dev.trimtab.nodes.drain.DrainConfig;
import dev.trimtab.nodes.drain.DrainRules;
import dev.trimtab.nodes.health.HealthConfig;
import dev.trimtab.nodes.up.ScaleUpConfig;
import java.time.Duration;

/** The flags that the node scaler's decisions depend on. */
public record NodesConfig(
        Duration scanInterval,
        boolean scaleUpFromZero,
        HealthConfig health,
        ScaleUpConfig up,
        DownConfig down,
        DrainRules.Config drainRules,
        DrainConfig drain) {}
