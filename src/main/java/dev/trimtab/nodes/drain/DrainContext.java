package dev.trimtab.nodes.drain;

import dev.trimtab.coordination.Brakes;
import dev.trimtab.coordination.Disruptions;
import dev.trimtab.model.ClusterView;
import dev.trimtab.nodes.health.Activity;

/** What all drains share. */
public record DrainContext(
        ClusterView view,
        DrainConfig config,
        DrainRules rules,
        Disruptions disruptions,
        Brakes brakes,
        Activity activity,
        DrainOutcomes outcomes) {}
