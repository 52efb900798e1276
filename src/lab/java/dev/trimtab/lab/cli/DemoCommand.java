package dev.trimtab.lab.cli;

import dev.trimtab.cli.CommonOptions;
import dev.trimtab.cli.SimulatedFlags;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.lab.sandbox.demo.Demo;
import dev.trimtab.lab.sandbox.process.Programs;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The five examples on a local control plane. */
@Command(name = "demo", description = "Play the five examples on a local control plane, and narrate each decision.")
public final class DemoCommand implements Runnable {
    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec;

    @Option(names = "--check", description = "Exit after the examples, with status 0 only if each reached its result.")
    boolean check;

    @Option(
            names = "--examples",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "horizontal,vertical,nodes,resizer,predictive",
            description = "The examples to play.")
    List<Scaler> examples;

    @Override
    public void run() {
        if (!common.verbose) {
            // The sandbox's own watches would complain of the API server's end. The controller has its own log.
            Logger.getLogger("").setLevel(Level.OFF);
        }
        new Demo(
                        spec.commandLine().getOut()::println,
                        examples,
                        common.verbose ? List.of("--verbose") : List.of(),
                        Programs.ofThisMachine(),
                        SimulatedFlags::new)
                .run(check);
    }
}
