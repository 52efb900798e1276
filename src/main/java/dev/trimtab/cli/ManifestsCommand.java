package dev.trimtab.cli;

import dev.trimtab.manifests.Shipped;
import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints what is to be installed. */
@RegisterForReflection
@Command(name = "manifests", description = "Print manifests for `kubectl apply -f -`.")
final class ManifestsCommand implements Runnable {
    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec;

    @Option(names = "--crds", required = true, description = "Print the CustomResourceDefinitions alone.")
    boolean crds;

    @Override
    public void run() {
        spec.commandLine().getOut().print(Shipped.crds());
    }
}
