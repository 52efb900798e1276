package dev.trimtab.cli;

import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Workload;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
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
@Command(name = "resume", description = "End the pause of the cluster, or of one workload.")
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

    private String resumeCluster(ApiServer api, Optional<Leader> leader) {
        Key key = Pause.key(target.ownNamespace(leader));
        Reply stored = api.get(Kind.CONFIG_MAP, key);
        if (stored.notFound()) {
            return "Trimtab was not paused: there is no ConfigMap " + key + ".";
        }
        String problem = stored.ok()
                ? ClusterOptions.writes(api)
                        .delete(Kind.CONFIG_MAP, key, Fields.uid(stored.body()))
                        .problem()
                : stored.problem();
        if (!problem.isEmpty()) {
            throw new Failure("cannot delete ConfigMap " + key + ": " + problem);
        }
        Pause pause = Pause.read(stored.body());
        leader.ifPresent(it ->
                it.await(receipts -> !receipts.contains(Pauses.receipt(pause)), "ConfigMap " + key + " is deleted"));
        return "Resumed, after a pause since " + pause.since() + ".";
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
