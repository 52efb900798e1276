package dev.trimtab.cli;

import dev.trimtab.cli.flags.Checks;
import dev.trimtab.decision.Scaler;
import dev.trimtab.manifests.Installation;
import dev.trimtab.model.BadInput;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints what is to be installed. */
@RegisterForReflection
@Command(name = "manifests", description = "Print the install manifests, for `kubectl apply -f -`.")
final class ManifestsCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Option(names = "--crds", description = "Print the CustomResourceDefinitions alone.")
    boolean onlyCrds;

    @Option(
            names = "--no-crds",
            description = "Leave the CustomResourceDefinitions out. Deleting one deletes its objects.")
    boolean noCrds;

    @Option(names = "--image", description = "The image that you have built and pushed.")
    @Nullable
    String image;

    @Option(
            names = "--scalers",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "horizontal,vertical,nodes,resizer,predictive",
            description = "The scalers to run, and to grant rights for.")
    List<Scaler> scalers;

    @Option(names = "--observe", description = "Install an observer, with read-only rights.")
    boolean observe;

    @Option(
            names = {"-n", "--namespace"},
            defaultValue = Installation.USUAL_NAMESPACE,
            description = "Where to install.")
    String namespace;

    @Parameters(paramLabel = "RUN-FLAG", description = "After --, further flags of `run`.")
    List<String> flags = new ArrayList<>();

    @Override
    public void run() {
        if (onlyCrds && noCrds) {
            throw new BadInput("--crds and --no-crds contradict each other");
        }
        if (image != null && !image.matches("[\\w][\\w.:/@-]*")) {
            throw new BadInput("--image: '" + image + "' is not an image's name");
        }
        if (!flags.isEmpty() && !flags.getFirst().startsWith("-")) {
            throw new BadInput("'" + flags.getFirst() + "' is not a flag of `run`");
        }
        Installation installation = new Installation(
                Checks.namespace("--namespace", namespace), image, Set.copyOf(scalers), observe, flags);
        PrintWriter out = spec.commandLine().getOut();
        out.print(noCrds ? "" : Installation.yaml(installation.crds()));
        out.print(onlyCrds ? "" : Installation.yaml(installation.objects()));
    }
}
