package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.CronTimes;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Workload;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.context.Freeze;
import dev.trimtab.platform.context.Pause;
import dev.trimtab.platform.context.Pauses;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Stores a pause in the cluster, where a restart does not lose it, and waits for the leader's receipt. */
@RegisterForReflection
@Command(
        name = "pause",
        description = "Stop everything that shrinks or evicts, in the cluster or one workload. Growth goes on.")
final class PauseCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Mixin
    PauseOptions target = new PauseOptions();

    @Option(names = "--for", paramLabel = "DURATION", description = "End by itself after this long, such as 2h.")
    @Nullable
    Duration length;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Hold the workload at this count, within its scaler's bounds.")
    @Nullable
    Integer replicas;

    @Option(
            names = "--reason",
            defaultValue = "",
            description = "A note for whoever finds the cluster's pause. Each hold repeats it.")
    String reason = "";

    @Option(
            names = "--schedule",
            paramLabel = "CRON",
            description = "Pause the cluster at each of these times, such as '0 22 * * *', for as long as --for says.")
    @Nullable
    String schedule;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "The schedule's time zone, such as Europe/Zurich. Otherwise UTC.")
    @Nullable
    String timeZone;

    @Override
    public void run() {
        check();
        Optional<Freeze.Recurring> freeze = freeze();
        ClusterOptions.Session session = cluster.open();
        Optional<Leader> leader = target.leader(session.api());
        Instant until = length == null
                ? null
                : Instant.now().plus(length).plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
        PrintWriter out = spec.commandLine().getOut();
        Workload workload = target.wholeCluster() ? null : target.workload(session);
        String said = workload == null
                ? freeze.map(it -> store(session.api(), leader, it))
                        .orElseGet(() -> pauseCluster(session.api(), leader, until))
                : pause(session.api(), workload, leader, until);
        out.println(said + (leader.isPresent() ? "." : ". No leader has confirmed it."));
        new UnpausedScalers(
                        session.api(), workload == null ? null : workload.ref().id())
                .find()
                .forEach(what -> out.println("Not stopped: " + what));
    }

    private void check() {
        Pause.checked(reason);
        if (length != null) {
            FlagChecks.atLeast("--for", length, Duration.ofSeconds(1));
        }
        if (replicas != null && target.wholeCluster()) {
            throw new BadInput("--replicas needs a workload, such as deploy/web");
        }
        if (replicas != null) {
            FlagChecks.atLeast("--replicas", replicas, 0);
        }
        if (!reason.isEmpty() && !target.wholeCluster()) {
            throw new BadInput("--reason is kept only for a pause of the whole cluster");
        }
    }

    private Optional<Freeze.Recurring> freeze() {
        if (schedule == null) {
            if (timeZone != null) {
                throw new BadInput("--time-zone needs --schedule");
            }
            return Optional.empty();
        }
        if (length == null || !target.wholeCluster()) {
            throw new BadInput(
                    length == null
                            ? "--schedule needs --for, such as --for 8h"
                            : "--schedule is only for the whole cluster");
        }
        ZoneId zone = CronTimes.zone("--time-zone", Objects.requireNonNullElse(timeZone, "UTC"));
        return Optional.of(new Freeze.Recurring(CronTimes.parse("--schedule", schedule, zone), length, reason));
    }

    private String store(ApiServer api, Optional<Leader> leader, Freeze.Recurring freeze) {
        Key key = Freeze.key(target.ownNamespace(leader));
        WriteResult outcome =
                ClusterOptions.writes(api).patchOrCreate(Kind.CONFIG_MAP, freeze.configMap(key.namespace()));
        if (!(outcome instanceof WriteResult.Done(JsonNode stored))) {
            throw new Failure("cannot write ConfigMap " + key + ": " + outcome.problem());
        }
        leader.ifPresent(it -> it.await(
                receipts -> receipts.contains(Pauses.receipt(Freeze.read(stored))),
                "the freeze is stored in ConfigMap " + key));
        return freeze.describe(Instant.now());
    }

    private String pauseCluster(ApiServer api, Optional<Leader> leader, @Nullable Instant until) {
        String namespace = target.ownNamespace(leader);
        Key key = Pause.key(namespace);
        Writes writes = ClusterOptions.writes(api);
        Reply earlier = api.get(Kind.CONFIG_MAP, key);
        if (earlier.ok() && !Pause.read(earlier.body()).inForce(Instant.now())) {
            var _ = writes.delete(Kind.CONFIG_MAP, key, Fields.uid(earlier.body()));
        }
        WriteResult outcome = writes.patchOrCreate(Kind.CONFIG_MAP, Pause.configMap(namespace, reason, until));
        if (!(outcome instanceof WriteResult.Done(JsonNode stored))) {
            throw new Failure("cannot write ConfigMap " + key + ": " + outcome.problem());
        }
        Pause pause = Pause.read(stored);
        leader.ifPresent(it -> it.await(
                receipts -> receipts.contains(Pauses.receipt(pause)), "the pause is stored in ConfigMap " + key));
        return pause.describe();
    }

    private String pause(ApiServer api, Workload workload, Optional<Leader> leader, @Nullable Instant until) {
        Workload annotated = PauseOptions.annotate(api, workload, Objects.toString(until, "true"), replicas);
        WorkloadPause pause = WorkloadPause.of(annotated, Instant.EPOCH)
                .orElseThrow(() -> new Failure("the API server did not keep the annotation on " + workload.ref()));
        leader.ifPresent(
                it -> it.await(receipts -> receipts.contains(Pauses.receipt(pause)), workload.ref() + " is annotated"));
        return pause.describe();
    }
}
