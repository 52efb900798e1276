package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.scaler.nodes.health.Activity;

/** What all drains share. */
public record DrainContext(
        ClusterView view,
        DrainConfig config,
        DrainRules rules,
        Disruptions disruptions,
        Brakes brakes,
        Activity activity,
        DrainOutcomes outcomes) {}
