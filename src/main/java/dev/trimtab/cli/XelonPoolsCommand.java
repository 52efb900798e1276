package dev.trimtab.cli;

import com.google.common.base.CharMatcher;
import dev.trimtab.scaler.nodes.provider.xelon.XelonAccount;
import dev.trimtab.scaler.nodes.provider.xelon.XelonApi;
import dev.trimtab.scaler.nodes.provider.xelon.XelonPool;
import dev.trimtab.scaler.nodes.provider.xelon.XelonTiming;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Lists the ids that {@code --nodes} takes. */
@RegisterForReflection
@Command(
        name = "pools",
        description = "List the cluster's node pools, with the ids that --nodes takes.",
        footer =
                "%nWithout --cloud-config, set XELON_BASE_URL, XELON_TOKEN, XELON_CLIENT_ID and XELON_KUBERNETES_CLUSTER_ID.")
final class XelonPoolsCommand implements Runnable {
    private static final String ROW = "%-14s %-24s %5s %4s %7s %7s%n";

    @Mixin
    CommonOptions common = new CommonOptions();

    @Spec
    CommandSpec spec;

    @Option(names = "--cloud-config", paramLabel = "FILE", description = "Xelon's credentials as JSON.")
    @Nullable
    Path config;

    @Override
    public void run() {
        XelonAccount account = XelonAccount.read(config, System.getenv());
        List<XelonPool> pools = new XelonApi(account, XelonTiming.CALL, InstantSource.system()).pools();
        PrintWriter out = spec.commandLine().getOut();
        out.printf(ROW, "ID", "NAME", "NODES", "CPU", "MEMORY", "DISK");
        for (XelonPool pool : pools) {
            out.printf(
                    ROW,
                    plain(pool.id()),
                    plain(pool.name()),
                    pool.vms().size(),
                    pool.cpu(),
                    pool.memory() + "GB",
                    pool.disk() + "GB");
        }
    }

    private static String plain(String text) {
        return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
    }
}
