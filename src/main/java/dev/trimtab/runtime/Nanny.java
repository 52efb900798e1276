package dev.trimtab.runtime;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.trimtab.actuation.Authority;
import dev.trimtab.actuation.Election;
import dev.trimtab.actuation.RateLimit;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Cluster;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Key;
import dev.trimtab.pipeline.Pipelines;
import dev.trimtab.reporting.DecisionLog;
import dev.trimtab.reporting.Journal;
import dev.trimtab.resizer.Formula;
import dev.trimtab.resizer.Rules;
import dev.trimtab.resizer.Sizing;
import dev.trimtab.resizer.live.ClusterSize;
import dev.trimtab.resizer.live.NannyConfiguration;
import dev.trimtab.resizer.live.NannyPass;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The process that {@code trimtab nanny} is: the resizer for one container, and none of the controller. */
public final class Nanny {
    private static final Logger LOG = Logger.getLogger(Nanny.class);

    /**
     * What the flags ask for. Each part that is null is off.
     *
     * @param configDirectory holds a NannyConfiguration, read once
     * @param configMap holds one that is read at each check, and wins
     */
    public record Config(
            Sizing sizing,
            Duration pollPeriod,
            ClusterSize.Mode mode,
            @Nullable Path configDirectory,
            @Nullable Key configMap,
            Election.@Nullable Timing election,
            @Nullable HostAndPort health) {}

    private Nanny() {}

    /** Runs until the process is stopped. An API server that does not answer is waited for: our exit would make the add-on unready. */
    public static void run(Config config, Platform platform) {
        InstantSource clock = InstantSource.system();
        ApiServer api = new ApiServer(platform.client());
        Cluster cluster = new Cluster(api);
        Journal journal = new Journal(false);
        journal.onNews(DecisionLog::write);
        Pipelines pipelines = new Pipelines(journal, platform.metrics(), clock);
        Key lease = new Key(config.sizing().target().key().namespace(), "addon-resizer");
        Optional<Election> election = Optional.ofNullable(config.election())
                .map(timing -> new Election(api, lease, Election.newIdentity(), timing, clock));
        Writes writes =
                new Writes(api, election.<Authority>map(it -> it).orElse(Authority.ALWAYS), new RateLimit(5, 10));
        NannyPass pass = new NannyPass(
                config.sizing(),
                formula(config, api),
                new ClusterSize(cluster, config.mode()),
                api,
                writes,
                config.pollPeriod(),
                platform.metrics());
        Optional.ofNullable(config.health())
                .ifPresent(address -> serveHealth(platform.vertx(), address, pass::healthy));
        HeapTrim.start(platform);
        platform.readyWhen(Optional::empty);

        LOG.infof(
                "Sizing %s by the rules of addon-resizer %s",
                config.sizing(), config.sizing().rules() instanceof Rules.Offsets ? "2.x" : "1.8");
        election.ifPresentOrElse(
                standing -> {
                    var _ = standing.won().thenRunAsync(() -> pass.start(pipelines), pipelines.workers());
                    var _ = standing.lost()
                            .thenRun(() -> Host.fail(new Failure(
                                    "lost Lease " + lease + "; exiting, so that another replica acts alone")));
                    standing.start(Map.of());
                },
                () -> pass.start(pipelines));
        Host.awaitExit(() -> {
            pipelines.close();
            election.ifPresent(Election::close);
            cluster.close();
        });
    }

    private static Supplier<Formula> formula(Config config, ApiServer api) {
        NannyConfiguration configuration =
                new NannyConfiguration(config.sizing().formula());
        Key configMap = config.configMap();
        if (configMap != null) {
            return () -> configuration.fromConfigMap(api, configMap);
        }
        Formula fixed = Optional.ofNullable(config.configDirectory())
                .map(configuration::fromDirectory)
                .orElse(config.sizing().formula());
        return () -> fixed;
    }

    private static void serveHealth(Vertx vertx, HostAndPort address, BooleanSupplier healthy) {
        try {
            vertx.createHttpServer()
                    .requestHandler(request -> {
                        int health = healthy.getAsBoolean() ? 200 : 500;
                        request.response().setStatusCode("/health-check".equals(request.path()) ? health : 404);
                        request.response().end(request.response().getStatusMessage());
                    })
                    .listen(address.getPort(), address.getHost())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            throw new Failure(
                    "cannot listen on " + address + " (--healthcheck-address): "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }
}
