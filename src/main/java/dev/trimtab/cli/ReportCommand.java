package dev.trimtab.cli;

import com.google.common.util.concurrent.MoreExecutors;
import dev.trimtab.cli.flags.FlagChecks;
import dev.trimtab.cli.flags.ReportFlags;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.ProviderContext;
import dev.trimtab.tools.report.Reporter;
import dev.trimtab.tools.report.advice.ClusterAdvice;
import dev.trimtab.tools.report.write.ReportCsv;
import dev.trimtab.tools.report.write.ReportPage;
import dev.trimtab.tools.report.write.ReportTable;
import dev.trimtab.tools.report.write.ScenarioExport;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What a cluster costs, and could cost. */
@RegisterForReflection
@Command(
        name = "report",
        description = "Show what a cluster costs and could save, and what is at risk.",
        footer = "%nIt needs nothing installed, and writes nothing to the cluster.")
final class ReportCommand implements Runnable {
    @RegisterForReflection
    enum Output {
        TABLE,
        JSON,
        CSV,
        HTML
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "table|json|csv|html",
            description = "The format of the report.")
    Output output = Output.TABLE;

    @Option(
            names = "--scenario",
            paramLabel = "FILE",
            description = "Also write the cluster and its recorded demand for `trimtab simulate`.")
    @Nullable
    Path scenario;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Mixin
    ReportFlags flags = new ReportFlags();

    @Spec
    CommandSpec spec;

    @Override
    public void run() {
        Reporter.Config config = flags.config();
        Optional.ofNullable(scenario).ifPresent(file -> FlagChecks.writable("--scenario", file));
        PrintWriter err = spec.commandLine().getErr();
        ClusterOptions.Session session = cluster.open();
        ApiServer api = session.api();
        ProviderContext readOnly = new ProviderContext(
                api,
                session::vertx,
                ClusterOptions.writes(api).under(Authority.OBSERVER),
                MoreExecutors.newDirectExecutorService(),
                InstantSource.system());
        Optional<CloudProvider> provider =
                flags.provider(() -> hasMachines(api)).map(start -> start.apply(readOnly));

        Reporter reporter = new Reporter(api, config, err::println, Instant.now());
        ClusterAdvice advice = reporter.run(provider);
        spec.commandLine()
                .getOut()
                .print(
                        switch (output) {
                            case TABLE -> ReportTable.of(advice.report());
                            case JSON -> Json.tree(advice.report()).toPrettyString() + "\n";
                            case CSV -> ReportCsv.of(advice.report());
                            case HTML -> new ReportPage(advice).html();
                        });
        if (output == Output.CSV) {
            advice.report().missing().forEach(sentence -> err.println("warning: " + sentence));
        }
        if (scenario != null) {
            try {
                Files.writeString(scenario, new ScenarioExport(advice).yaml(reporter.nodeCounts()));
            } catch (IOException e) {
                throw new Failure("--scenario: cannot write " + scenario + ": " + e, e);
            }
            err.println("Wrote " + scenario + ", which `trimtab simulate` replays");
        }
    }

    private static boolean hasMachines(ApiServer api) {
        Reply group = api.get("/apis/cluster.x-k8s.io");
        return group.ok()
                && api.get(Kind.root(group.body()
                                        .at("/preferredVersion/groupVersion")
                                        .asText()) + "/machines?limit=1")
                        .ok();
    }
}
