package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Workload;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.context.Freeze;
import dev.trimtab.platform.context.Pause;
import dev.trimtab.platform.context.Pauses;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Ends a pause, and waits until the leader has seen that. */
@RegisterForReflection
@Command(name = "resume", description = "End the pause of a workload or of the cluster, or else the recurring freeze.")
final class ResumeCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Mixin
    PauseOptions target = new PauseOptions();

    @Override
    public void run() {
        ClusterOptions.Session session = cluster.open();
        Optional<Leader> leader = target.leader(session.api());
        spec.commandLine()
                .getOut()
                .println(
                        target.wholeCluster()
                                ? resumeCluster(session.api(), leader)
                                : resume(session.api(), target.workload(session), leader));
    }

    /** Whoever ends an incident's pause does not mean to end the nightly freeze with it. */
    private String resumeCluster(ApiServer api, Optional<Leader> leader) {
        Instant now = Instant.now();
        Key pauseKey = Pause.key(target.ownNamespace(leader));
        Key freezeKey = Freeze.key(pauseKey.namespace());
        Optional<JsonNode> freeze = stored(api, freezeKey);
        Optional<Pause> pause = stored(api, pauseKey).map(object -> {
            delete(api, object, leader, Pauses.receipt(Pause.read(object)));
            return Pause.read(object);
        });
        if (pause.isPresent() && (freeze.isEmpty() || pause.get().inForce(now))) {
            return "Resumed, after a pause since " + pause.get().since() + "."
                    + freeze.map(object -> " " + Freeze.read(object).describe(now)
                                    + ". Run `trimtab resume` again to remove that too.")
                            .orElse("");
        }
        freeze.ifPresent(object -> delete(api, object, leader, Pauses.receipt(Freeze.read(object))));
        return freeze.isPresent()
                ? "Resumed: the recurring freeze is removed."
                : "Trimtab was not paused: there is no ConfigMap " + pauseKey + ".";
    }

    private static Optional<JsonNode> stored(ApiServer api, Key key) {
        Reply reply = api.get(Kind.CONFIG_MAP, key);
        if (!reply.ok() && !reply.notFound()) {
            throw new Failure("cannot read ConfigMap " + key + ": " + reply.problem());
        }
        return Optional.of(reply).filter(Reply::ok).map(Reply::body);
    }

    private static void delete(ApiServer api, JsonNode configMap, Optional<Leader> leader, String receipt) {
        Key key = Fields.key(configMap);
        String problem = ClusterOptions.writes(api)
                .delete(Kind.CONFIG_MAP, key, Fields.uid(configMap))
                .problem();
        if (!problem.isEmpty()) {
            throw new Failure("cannot delete ConfigMap " + key + ": " + problem);
        }
        leader.ifPresent(it -> it.await(receipts -> !receipts.contains(receipt), "ConfigMap " + key + " is deleted"));
    }

    private static String resume(ApiServer api, Workload workload, Optional<Leader> leader) {
        Optional<WorkloadPause> pause = WorkloadPause.of(workload, Instant.EPOCH);
        if (pause.isEmpty()) {
            return workload.ref() + " was not paused.";
        }
        PauseOptions.annotate(api, workload, null, null);
        leader.ifPresent(it -> it.await(
                receipts -> !receipts.contains(Pauses.receipt(pause.get())),
                "the annotations of " + workload.ref() + " are removed"));
        return workload.ref() + " is resumed.";
    }
}
