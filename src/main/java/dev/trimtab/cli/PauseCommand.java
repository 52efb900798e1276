package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.cluster.Kind;
import dev.trimtab.model.Failure;
import dev.trimtab.runtime.Pause;
import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Stores a pause in the cluster, where every replica sees it and a restart does not lose it. */
@RegisterForReflection
@Command(name = "pause", description = "Stop everything that shrinks or evicts. Growth goes on.")
final class PauseCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = {"-n", "--namespace"},
            defaultValue = "kube-system",
            description = "The controller's --namespace.")
    String namespace;

    @Option(
            names = "--reason",
            defaultValue = "",
            description = "A note for whoever finds the pause. Each hold repeats it.")
    String reason;

    @Override
    public void run() {
        ObjectNode configMap = Pause.configMap(namespace, reason);

        Outcome outcome = ClusterOptions.writes(cluster.open().api()).patchOrCreate(Kind.CONFIG_MAP, configMap);
        if (!(outcome instanceof Outcome.Done(JsonNode stored))) {
            throw new Failure("cannot write ConfigMap " + Pause.key(namespace) + ": " + outcome.problem());
        }
        spec.commandLine().getOut().println(Pause.read(stored).describe() + ".");
    }
}
