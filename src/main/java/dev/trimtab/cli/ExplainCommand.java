package dev.trimtab.cli;

import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.explain.ExplanationText;
import dev.trimtab.platform.reporting.explain.Period;
import dev.trimtab.platform.reporting.explain.Subjects;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Asks the running controller why an object is as it is. */
@RegisterForReflection
@Command(name = "explain", description = "Say why a pod, node, workload or scaler object is as it is.")
final class ExplainCommand implements Runnable {

    @Spec
    CommandSpec spec;

    @Mixin
    ControllerOptions controller = new ControllerOptions();

    @Parameters(
            arity = "1..2",
            paramLabel = "KIND/NAME",
            description =
                    "As for kubectl: pod/web-0, node/worker-3, deploy/web, vpa/web. Also nodegroup/ID and scaler/nodes.")
    List<String> object;

    @Option(
            names = {"-n", "--namespace"},
            description = "The object's namespace. Otherwise the kubeconfig's, or default.")
    @Nullable
    String namespace;

    @Option(
            names = {"-o", "--output"},
            defaultValue = "text",
            description = "text or json.")
    Format output;

    @Option(
            names = "--since",
            paramLabel = "DURATION",
            description = "List every Decision of this much time, such as 12h.")
    @Nullable
    Duration since;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description =
                    "Say how things stood then: 2026-05-01T03:15:00+02:00, or in UTC '2026-05-01 03:15' or 03:15, or 9h for so long ago.")
    @Nullable
    String at;

    @Override
    public void run() {
        String[] parts = String.join("/", object).split("/", 2);
        if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw new BadInput("'" + String.join(" ", object) + "' is not KIND/NAME, such as deploy/web");
        }
        Instant now = Instant.now();
        Period period = new Period(
                since == null ? null : FlagChecks.atLeast("--since", since, Duration.ofSeconds(1)),
                at == null ? null : PastTimes.parse("--at", at, now));
        AtomicReference<Ref.Id> id = new AtomicReference<>(Subjects.identify(parts[0], "", parts[1]));
        ControllerOptions.Answer answer = controller.ask(usual -> {
            id.set(Subjects.identify(parts[0], Objects.requireNonNullElse(namespace, usual), parts[1]));
            return path(id.get(), period);
        });
        PrintWriter out = spec.commandLine().getOut();
        out.print(
                switch (output) {
                    case JSON -> answer.body().toPrettyString() + "\n";
                    case TEXT ->
                        ExplanationText.render(
                                id.get(),
                                Fields.list(answer.body(), decision -> Json.bind(decision, DecisionJson.class)),
                                answer.observedScalers(),
                                period,
                                now);
                });
        out.flush();
    }

    private static String path(Ref.Id id, Period period) {
        Duration length = period.since();
        return "/api/explain?"
                + (Query.parameter("kind", id.kind())
                                + Query.parameter("namespace", id.key().namespace())
                                + Query.parameter("name", id.key().name())
                                + Query.parameter("since", length == null ? "" : length.toSeconds() + "s")
                                + Query.parameter("at", Objects.toString(period.at(), "")))
                        .substring(1);
    }
}
