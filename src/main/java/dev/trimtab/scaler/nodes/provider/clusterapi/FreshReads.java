package dev.trimtab.scaler.nodes.provider.clusterapi;

import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Selector;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one group and its Machines from the API server itself. Informers of two kinds can disagree; these cannot. */
record FreshReads(ApiServer api, Watches watches, ClusterApiConfig config) {
    /** A read failed for the API server's own reasons. */
    static final class Unavailable extends Failure {
        private static final long serialVersionUID = 1;

        Unavailable(String problem) {
            super(problem);
        }
    }

    /** A group alone, with the resource version that a write is made conditional on. */
    record Versioned(Scalable group, String version) {}

    /** With the resource versions that writes are made conditional on. */
    record Reading(GroupMachines census, String groupVersion, Map<Key, String> machineVersions) {
        Scalable group() {
            return census.group();
        }
    }

    /** Throws {@link Failure} if a read fails, or the group is no longer the one that was known. */
    Reading read(Scalable known) {
        return withMachines(groupAlone(known));
    }

    /** Throws as {@link #read} does. */
    Versioned groupAlone(Scalable known) {
        Reply reply = require(api.get(known.kind(), known.key()));
        Scalable group = Scalable.read(known.kind(), reply.body(), config);
        if (!group.uid().equals(known.uid()) || group.deleting() || group.replicas() == null) {
            throw new Failure("it has been deleted or replaced, or has no spec.replicas");
        }
        return new Versioned(group, Fields.resourceVersion(reply.body()));
    }

    Reading withMachines(Versioned fresh) {
        Scalable group = fresh.group();
        List<Scalable> sets = group.kind().kind().equals(Scalable.DEPLOYMENT) ? setsOf(group) : List.of();
        Set<String> owners =
                Stream.concat(Stream.of(group), sets.stream()).map(Scalable::id).collect(Collectors.toSet());
        List<Machine> machines = new ArrayList<>();
        Map<Key, String> versions = new HashMap<>();
        Query query = Query.all(watches.machineKind())
                .in(group.key().namespace())
                .withLabels(Selector.matching(group.machineLabels()).toString());
        require(api.list(query, object -> {
            Machine machine = Machine.read(object, config);
            if (owners.contains(machine.owner())) {
                machines.add(machine);
                versions.put(machine.key(), Fields.resourceVersion(object));
            }
        }));
        return new Reading(new GroupMachines(group, sets, machines), fresh.version(), versions);
    }

    private List<Scalable> setsOf(Scalable deployment) {
        Kind kind = watches.setKind();
        List<Scalable> sets = new ArrayList<>();
        require(api.list(
                Query.all(kind).in(deployment.key().namespace()),
                object -> sets.add(Scalable.read(kind, object, config))));
        return sets.stream()
                .filter(set -> set.groupId().equals(deployment.id()))
                .toList();
    }

    private static Reply require(Reply reply) {
        if (!reply.ok()) {
            throw reply.unavailable() ? new Unavailable(reply.problem()) : new Failure(reply.problem());
        }
        return reply;
    }
}
