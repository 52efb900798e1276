package dev.trimtab.cli.flags;

import com.google.common.collect.ImmutableList;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Spelling;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.provider.CloudProvider;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import dev.trimtab.scaler.nodes.provider.ProviderContext;
import dev.trimtab.scaler.nodes.provider.aws.AwsAccount;
import dev.trimtab.scaler.nodes.provider.aws.AwsConfig;
import dev.trimtab.scaler.nodes.provider.aws.AwsProvider;
import dev.trimtab.scaler.nodes.provider.clusterapi.ClusterApiConfig;
import dev.trimtab.scaler.nodes.provider.clusterapi.ManagementCluster;
import dev.trimtab.scaler.nodes.provider.externalgrpc.GrpcConfig;
import dev.trimtab.scaler.nodes.provider.externalgrpc.GrpcProvider;
import dev.trimtab.scaler.nodes.provider.xelon.XelonAccount;
import dev.trimtab.scaler.nodes.provider.xelon.XelonProvider;
import dev.trimtab.scaler.nodes.provider.xelon.XelonTiming;
import dev.trimtab.tools.input.PriceCsv;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose and configure the node scaler's provider: a picocli mixin. */
@RegisterForReflection
final class ProviderFlags {
    @Option(
            names = "--cloud-provider",
            paramLabel = "NAME",
            defaultValue = "",
            completionCandidates = Names.class,
            description = "Where nodes come from: aws, xelon, clusterapi or externalgrpc.")
    String name;

    @Option(
            names = "--cloud-config",
            paramLabel = "FILE",
            description = "Xelon's credentials, the management cluster's kubeconfig, or the gRPC server's settings.")
    @Nullable
    Path config;

    @Option(
            names = "--nodes",
            paramLabel = "MIN:MAX:ID",
            description = "An Auto Scaling group or a Xelon pool, and its bounds. Repeatable.")
    List<String> nodes = new ArrayList<>();

    @Option(
            names = "--node-group-auto-discovery",
            paramLabel = "SPEC",
            description =
                    "Which groups to scale: asg:tag=KEY[=VALUE],... on AWS, or clusterapi:KEY=VALUE,... by namespace, clusterName or label. Repeatable.")
    List<String> discovery = new ArrayList<>();

    @Option(
            names = "--clusterapi-cloud-config-authoritative",
            description = "Without --cloud-config, the management cluster is the one we run in, not --kubeconfig's.")
    boolean authoritative;

    @Option(
            names = "--node-prices",
            paramLabel = "FILE",
            description = "A CSV file with the columns type and usd_per_hour, for nodes of each instance type.")
    @Nullable
    Path prices;

    @RegisterForReflection
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("aws", "xelon", "clusterapi", "externalgrpc").iterator();
        }
    }

    PriceList prices() {
        try {
            return prices == null ? PriceList.EMPTY : PriceCsv.read(prices);
        } catch (BadInput e) {
            throw new BadInput("--node-prices: " + e.getMessage(), e);
        }
    }

    /** How long a change may take to show. A write to an API server shows at once or never; a cloud's reads may lag. */
    Duration usualDoubt() {
        return Duration.ofMinutes(Set.of("aws", "xelon", "externalgrpc").contains(name) ? 5 : 1);
    }

    /**
     * Checks the flags, and returns how to start the provider, or nothing without {@code --cloud-provider}. Files and
     * credentials are read by the supplier. Only the leader needs to start it. Throws {@link BadInput}.
     *
     * @param defaults the flags that a group may override, which a gRPC server is told
     * @param doubt how long a change whose fate is unknown counts as made
     */
    Optional<Supplier<Function<ProviderContext, CloudProvider>>> checked(GroupOptions defaults, Duration doubt) {
        List<PoolBounds> pools = PoolBounds.parse(nodes);
        if (name.isEmpty()) {
            if (!pools.isEmpty() || !discovery.isEmpty() || config != null) {
                throw new BadInput("--nodes, --node-group-auto-discovery and --cloud-config need --cloud-provider");
            }
            return Optional.empty();
        }
        return Optional.of(
                switch (name) {
                    case "aws" -> aws(pools, doubt, System.getenv());
                    case "xelon" -> xelon(pools, doubt, System.getenv());
                    case "externalgrpc" -> grpc(defaults, doubt);
                    case "clusterapi" -> clusterApi(System.getenv());
                    default ->
                        throw new BadInput(
                                "--cloud-provider: '" + name + "' is not one of aws, xelon, clusterapi and externalgrpc"
                                        + Spelling.suggestion(name, ImmutableList.copyOf(new Names())));
                });
    }

    private Supplier<Function<ProviderContext, CloudProvider>> aws(
            List<PoolBounds> named, Duration doubt, Map<String, String> environment) {
        refuse(
                "--cloud-config",
                config == null ? List.of() : List.of(config.toString()),
                "set AWS_ENDPOINT_URL to use another endpoint");
        AwsConfig settings = AwsConfig.read(named, discovery);
        return () -> {
            AwsAccount account = AwsAccount.usual(environment);
            return context -> new AwsProvider(
                    settings, account, doubt, context.writes()::refusal, context.background(), context.clock());
        };
    }

    private Supplier<Function<ProviderContext, CloudProvider>> xelon(
            List<PoolBounds> given, Duration doubt, Map<String, String> environment) {
        refuse("--node-group-auto-discovery", discovery, "name each pool with --nodes");
        List<PoolBounds> pools = XelonProvider.checked(given);
        return () -> {
            XelonAccount account = XelonAccount.read(config, environment);
            return context -> XelonProvider.start(
                    account, pools, context.writes()::refusal, XelonTiming.usual(doubt), context.clock());
        };
    }

    private Supplier<Function<ProviderContext, CloudProvider>> grpc(GroupOptions defaults, Duration doubt) {
        refuse("--nodes", nodes, "the server names the groups and their bounds");
        refuse("--node-group-auto-discovery", discovery, "the server names the groups");
        return () -> {
            GrpcConfig settings = GrpcConfig.read(config);
            return context -> new GrpcProvider(settings, defaults, doubt, context.writes()::refusal, context.clock());
        };
    }

    Supplier<Function<ProviderContext, CloudProvider>> clusterApi(Map<String, String> environment) {
        refuse("--nodes", nodes, "its groups carry their bounds in annotations");
        ClusterApiConfig settings = ClusterApiConfig.read(discovery, environment);
        return () -> {
            ManagementCluster management = ManagementCluster.find(config, authoritative, environment);
            return context -> management.start(settings, context);
        };
    }

    /** Ignoring a flag that sets bounds or narrows the groups would let us scale what its user meant to protect. */
    private void refuse(String flag, List<String> values, String because) {
        if (!values.isEmpty()) {
            throw new BadInput(flag + " does not apply to --cloud-provider=" + name + ": " + because);
        }
    }
}
