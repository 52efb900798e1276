package dev.trimtab.cli;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.context.CoreConfig;
import dev.trimtab.tools.manifests.Installation;
import dev.trimtab.tools.manifests.Rights;
import dev.trimtab.tools.migration.Argument;
import dev.trimtab.tools.migration.Parser;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Refuses flags with which the installed pods would not start or not work, before they reach the cluster. */
final class InstalledFlags {
    /** Why the manifests need each of these at its default. */
    static final Map<String, String> FIXED = Map.of(
            "--http-port", "the probes and the Service expect the default",
            "--https-port", "the Service expects the default",
            "--leader-elect", "both replicas would act");

    private InstalledFlags() {}

    /** Throws {@link BadInput}, which never quotes a secret. */
    static void check(Installation installation, Consumer<String> warn) {
        Parser parser = CommandParser.run();
        refuseSecrets(parser, installation.flags());
        CommandSpec values = parser.accept(installation.arguments(), warn);
        new TreeMap<>(FIXED).forEach((flag, why) -> {
            OptionSpec option = values.findOption(flag);
            if (!String.valueOf(option.<Object>getValue())
                    .replaceFirst("^(0\\.0\\.0\\.0)?:", "")
                    .equals(option.defaultValue())) {
                throw new BadInput(flag + " cannot be changed in these manifests: " + why);
            }
        });
        CoreConfig config = ((RunCommand) values.userObject()).core.config(false);
        Rights rights = installation.rights();
        if (!config.namespace().equals(installation.namespace())) {
            throw new BadInput("--namespace must be given before the --, since the rights are granted there");
        }
        if (!rights.scalers().containsAll(config.scalers())) {
            throw new BadInput("--scalers must be given before the --, since it decides the rights");
        }
        if (rights.observe() && !config.observe()) {
            throw new BadInput("--observe=false would need more than the read-only rights of --observe");
        }
    }

    private static void refuseSecrets(Parser parser, List<String> words) {
        for (Argument argument : Argument.of(words, parser)) {
            if (argument.option() != null
                    && argument.secret()
                    && !argument.value().matches("([\\w-]+=)?\\$\\(\\w+\\)")) {
                throw new BadInput("--" + argument.flag().name()
                        + " would put a secret in the Deployment, where everybody can read it. Put it in a Secret as "
                        + argument.variable() + ", and name that with --env-from-secret");
            }
        }
    }
}
