package dev.trimtab.cli;

import dev.trimtab.cli.flags.GoSyntax;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.context.CoreConfig;
import dev.trimtab.scaler.vertical.spec.FeatureGates;
import dev.trimtab.tools.simulation.scenario.Settings;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine;

/** Reads a scenario's flags with the parser of {@code run}. The environment has no say, so that results repeat. */
public final class SimulatedFlags implements Settings.Parser {
    @Override
    public Settings parse(List<String> flags) {
        PrintWriter silence = new PrintWriter(Writer.nullWriter());
        RunCommand run = new RunCommand();
        CommandLine parser = new Cli(silence, silence, Map.of()).parser(run).setCommandName("trimtab run");
        try {
            parser.parseArgs(
                    GoSyntax.normalise(parser.getCommandSpec(), flags, _ -> {}).toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw new BadInput(Cli.usageMessage(e), e);
        }
        CoreConfig core = run.core.config(run.nodes.consolidates());
        if (core.observe()) {
            throw new BadInput("--observe would change nothing, so there is nothing to simulate");
        }
        FeatureGates gates = FeatureGates.of(run.core.gates());
        return new Settings(
                Arrays.stream(Scaler.values()).filter(run.core::runs).collect(Collectors.toUnmodifiableSet()),
                core.maxDisruptions(),
                core.surge(),
                run.horizontal.config(),
                run.vertical.config(gates).apply(core.namespace()),
                gates,
                run.nodes.config(""),
                run.predictive.config());
    }
}
