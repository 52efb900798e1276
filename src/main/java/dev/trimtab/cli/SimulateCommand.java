package dev.trimtab.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.tools.simulation.RecordedNodes;
import dev.trimtab.tools.simulation.Simulation;
import dev.trimtab.tools.simulation.SimulationProgress;
import dev.trimtab.tools.simulation.SimulationResult;
import dev.trimtab.tools.simulation.report.Comparison;
import dev.trimtab.tools.simulation.report.HtmlReport;
import dev.trimtab.tools.simulation.scenario.Scenario;
import dev.trimtab.tools.simulation.scenario.ScenarioReader;
import dev.trimtab.tools.simulation.scenario.Timeline;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A scenario on a virtual clock. */
@RegisterForReflection
@Command(name = "simulate", description = "Replay a scenario on a virtual clock, and report cost and shortfall.")
final class SimulateCommand implements Runnable {
    @RegisterForReflection
    record Result(
            String scenario,
            String start,
            String duration,
            String step,
            List<SimulationResult> variants,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            RecordedNodes recorded) {}

    @Parameters(index = "0", paramLabel = "FILE", description = "The scenario, as YAML.")
    Path file = Path.of("");

    @Parameters(
            index = "1..*",
            paramLabel = "RUN-FLAG",
            description = "After --, flags of `run` to try in a variant of their own.")
    List<String> flags = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "table|json",
            description = "The format of the result.")
    RecommendCommand.Output output = RecommendCommand.Output.TABLE;

    @Option(names = "--html", paramLabel = "FILE", description = "Also write a report with charts.")
    @Nullable
    Path html;

    @Option(
            names = "--uncoordinated",
            description = "Add a variant in which the same scalers know nothing of each other.")
    boolean uncoordinated;

    @Mixin
    CsvFlags csv = new CsvFlags();

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        Scenario read = new ScenarioReader(new SimulatedFlags(), csv.options()).read(file, flags);
        Scenario scenario = uncoordinated ? read.withUncoordinated() : read;
        if (html != null) {
            checkWritable(html);
        }
        List<SimulationResult> outcomes = Simulation.compare(
                scenario,
                new SimulationProgress(
                        InstantSource.system(), spec.commandLine().getErr()::println));
        Timeline time = scenario.time();
        spec.commandLine()
                .getOut()
                .print(
                        output == RecommendCommand.Output.TABLE
                                ? Comparison.text(scenario, outcomes)
                                : Json.tree(new Result(
                                                        scenario.name(),
                                                        time.start().toString(),
                                                        Durations.format(time.duration()),
                                                        Durations.format(time.step()),
                                                        outcomes,
                                                        RecordedNodes.of(scenario)
                                                                .orElse(null)))
                                                .toPrettyString()
                                        + "\n");
        if (html != null) {
            try {
                Files.writeString(html, new HtmlReport(scenario, outcomes).html());
            } catch (IOException e) {
                throw new Failure("--html: cannot write " + html + ": " + e, e);
            }
        }
    }

    /** Before the run, which may take minutes. */
    private void checkWritable(Path report) {
        FlagChecks.writable("--html", report);
        if (FlagChecks.sameFile(report, file)) {
            throw new BadInput("--html: " + report + " is the scenario itself");
        }
    }
}
