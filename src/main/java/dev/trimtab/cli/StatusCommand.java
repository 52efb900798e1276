package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.StatusJson;
import dev.trimtab.platform.reporting.explain.StatusText;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Asks the running controller what needs a person. */
@RegisterForReflection
@Command(
        name = "status",
        description = "Show the leader, each scaler's state, and what needs attention now.",
        footer = "%nThe exit status is 1 if anything needs attention, or if no leader answers.")
final class StatusCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    ControllerOptions controller = new ControllerOptions();

    @Option(
            names = {"-o", "--output"},
            defaultValue = "text",
            description = "text or json.")
    Format output;

    @Override
    public Integer call() {
        JsonNode body = controller.ask(_ -> "/api/status").body();
        StatusJson status = Json.bind(body, StatusJson.class);
        if (status.role().equals("standby")) {
            throw new Failure("this replica is a standby, and only the leader knows what needs attention");
        }
        PrintWriter out = spec.commandLine().getOut();
        out.print(output == Format.JSON ? body.toPrettyString() + "\n" : StatusText.render(status));
        out.flush();
        return status.problemCount() == 0 ? 0 : 1;
    }
}
