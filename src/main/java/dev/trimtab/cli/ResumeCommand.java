package dev.trimtab.cli;

import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Key;
import dev.trimtab.runtime.Pause;
import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Ends a pause. */
@RegisterForReflection
@Command(name = "resume", description = "End a pause.")
final class ResumeCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = {"-n", "--namespace"},
            defaultValue = "kube-system",
            description = "The controller's --namespace.")
    String namespace;

    @Override
    public void run() {
        spec.commandLine().getOut().println(resume(cluster.open().api()));
    }

    private String resume(ApiServer api) {
        Key key = Pause.key(namespace);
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
        return "Resumed, after a pause since " + Pause.read(stored.body()).since() + ".";
    }
}
