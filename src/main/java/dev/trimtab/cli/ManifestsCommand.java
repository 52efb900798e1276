package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.crds.Crd;
import dev.trimtab.tools.manifests.Installation;
import dev.trimtab.tools.manifests.Rights;
import io.quarkus.runtime.annotations.RegisterForReflection;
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

    @Option(
            names = "--crds",
            negatable = true,
            description =
                    "Print the CustomResourceDefinitions in their place. The controller creates those that are missing.")
    boolean crds;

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

    @Option(
            names = "--rights-for",
            paramLabel = "ACCOUNT",
            description =
                    "Print only the roles, bound to this ServiceAccount, to run Trimtab's image in a Deployment of your own.")
    @Nullable
    String account;

    @Option(names = "--observe", description = "Install an observer, with read-only rights.")
    boolean observe;

    @Option(
            names = "--observe-scalers",
            split = ",",
            paramLabel = "NAME",
            description = "Scalers that only decide and explain, on read-only rights, while the others act.")
    List<Scaler> observed = new ArrayList<>();

    @Option(
            names = "--env-from-secret",
            paramLabel = "NAME",
            description = "A Secret whose keys become variables, such as TRIMTAB_PASSWORD or XELON_TOKEN. Repeatable.")
    List<String> secrets = new ArrayList<>();

    @Option(
            names = {"-n", "--namespace"},
            defaultValue = Installation.USUAL_NAMESPACE,
            description = "Where to install.")
    String namespace;

    @Parameters(paramLabel = "RUN-FLAG", description = "After --, further flags of `run`.")
    List<String> flags = new ArrayList<>();

    @Override
    public void run() {
        secrets.forEach(secret -> FlagChecks.objectName("--env-from-secret", secret));
        if (image != null && !image.matches("[\\w][\\w.:/@-]*")) {
            throw new BadInput("--image: '" + image + "' is not an image's name");
        }
        if (!flags.isEmpty() && !flags.getFirst().startsWith("-")) {
            throw new BadInput("'" + flags.getFirst() + "' is not a flag of `run`");
        }
        Rights rights = new Rights(Set.copyOf(scalers), observe, Set.copyOf(observed));
        Installation installation =
                new Installation(FlagChecks.namespace("--namespace", namespace), image, rights, flags, secrets);
        InstalledFlags.check(
                installation, warning -> spec.commandLine().getErr().println("warning: " + warning));
        // An observer runs beside the programs to which upstream's CRDs belong.
        List<JsonNode> objects = crds
                ? Crd.ALL.stream()
                        .filter(crd -> scalers.contains(crd.scaler())
                                && (crd.inOwnGroup() || !(observe || observed.contains(crd.scaler()))))
                        .<JsonNode>map(Crd::definition)
                        .toList()
                : account == null
                        ? installation.objects()
                        : installation.rightsFor(FlagChecks.objectName("--rights-for", account));
        spec.commandLine().getOut().print(Installation.yaml(objects));
    }
}
