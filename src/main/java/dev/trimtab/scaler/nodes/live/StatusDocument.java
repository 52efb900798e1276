package dev.trimtab.scaler.nodes.live;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.NodesPlan;
import dev.trimtab.scaler.nodes.health.Backoff;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.health.NodeCounts;
import java.time.Instant;

/** The status in Cluster Autoscaler's layout, still without its times. */
final class StatusDocument {
    private StatusDocument() {}

    static ObjectNode of(NodesPlan.Status status, Instant now) {
        ClusterState cluster = status.cluster();
        ObjectNode document = Json.object().put("autoscalerStatus", "Running");
        ObjectNode whole = document.putObject("clusterWide");
        health(whole, cluster.healthy(), cluster.counts());
        boolean growing = cluster.groups().stream().anyMatch(group -> group.upcoming() > 0);
        whole.putObject("scaleUp").put("status", growing ? "InProgress" : "NoActivity");
        scaleDown(whole, status.unneeded().size());
        ArrayNode groups = document.putArray("nodeGroups");
        for (GroupState group : cluster.groups()) {
            ObjectNode entry = groups.addObject().put("name", group.id());
            health(entry, group.healthy(), group.counts())
                    .put("cloudProviderTarget", group.target())
                    .put("minSize", group.group().min())
                    .put("maxSize", group.group().max());
            scaleUp(entry.putObject("scaleUp"), group, now);
            scaleDown(
                    entry,
                    group.nodes().stream()
                            .map(Node::name)
                            .filter(status.unneeded()::contains)
                            .count());
        }
        return document;
    }

    private static ObjectNode health(ObjectNode parent, boolean healthy, NodeCounts counts) {
        ObjectNode health = parent.putObject("health").put("status", healthy ? "Healthy" : "Unhealthy");
        ObjectNode nodes = health.putObject("nodeCounts");
        ObjectNode registered = nodes.putObject("registered")
                .put("total", counts.registered())
                .put("ready", counts.ready())
                .put("notStarted", counts.notStarted());
        if (counts.beingDeleted() > 0) {
            registered.put("beingDeleted", counts.beingDeleted());
        }
        if (counts.unready() > 0) {
            registered
                    .putObject("unready")
                    .put("total", counts.unready())
                    .put("resourceUnready", counts.resourceUnready());
        }
        nodes.put("longUnregistered", counts.longUnregistered()).put("unregistered", counts.unregistered());
        return health;
    }

    private static void scaleUp(ObjectNode scaleUp, GroupState group, Instant now) {
        Backoff.Rest rest = group.backoff(now).orElse(null);
        if (!group.healthy()) {
            scaleUp.put("status", "Unhealthy");
        } else if (rest != null) {
            scaleUp.put("status", "Backoff")
                    .putObject("backoffInfo")
                    .put("errorCode", rest.error().code())
                    .put("errorMessage", Ascii.truncate(rest.error().message(), 500, "..."));
        } else {
            scaleUp.put("status", group.upcoming() > 0 ? "InProgress" : "NoActivity");
        }
    }

    private static void scaleDown(ObjectNode parent, long candidates) {
        ObjectNode scaleDown =
                parent.putObject("scaleDown").put("status", candidates > 0 ? "CandidatesPresent" : "NoCandidates");
        if (candidates > 0) {
            scaleDown.put("candidates", candidates);
        }
    }
}
