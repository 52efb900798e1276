package dev.trimtab.tools.report.advice;

import dev.trimtab.core.coordination.DisruptionGate;
import dev.trimtab.core.coordination.SurgeRules;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Node;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.scheduling.storage.Claim;
import dev.trimtab.scaler.nodes.drain.Blocker;
import dev.trimtab.scaler.nodes.drain.DrainMarks;
import dev.trimtab.scaler.nodes.drain.DrainRules;
import dev.trimtab.tools.report.read.ClusterReading;
import java.util.Optional;

/** Why a node would stay however empty it became, by the node scaler's own rules. */
record KeptNodes(ClusterReading cluster, DrainRules rules) {

    static KeptNodes in(ClusterReading cluster, DrainRules.Config config) {
        SurgeRules surge = new SurgeRules(
                cluster.view(),
                Pod::spec,
                claim -> cluster.storage()
                        .claims()
                        .get(claim)
                        .filter(Claim::shared)
                        .isPresent());
        return new KeptNodes(cluster, new DrainRules(cluster.view(), config, surge));
    }

    Optional<String> why(Node node, NodeKind kind) {
        ClusterView view = cluster.view();
        if (kind.fixed()) {
            return Optional.of(
                    NodeKind.controlPlane(node)
                            ? "it is part of the control plane"
                            : "it is in no node group that can be scaled");
        }
        if (DrainMarks.scaleDownDisabled(node)) {
            return Optional.of("it is annotated " + DrainMarks.keptBy(node));
        }
        return view.unreadablePodOn(node.name())
                .map(pod -> "pod " + pod.object().key() + " cannot be read")
                .or(() -> Optional.ofNullable(rules.sort(
                                        view.podsOn(node.name()),
                                        new DisruptionGate(view, cluster.time()),
                                        cluster.time())
                                .blocker())
                        .map(Blocker::describe));
    }
}
