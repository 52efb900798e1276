package dev.trimtab.runtime;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Authority;
import dev.trimtab.platform.actuation.Election;
import dev.trimtab.platform.actuation.RateLimit;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.connection.Connection;
import dev.trimtab.platform.pipeline.Pipelines;
import dev.trimtab.platform.reporting.DecisionLog;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.threads.Fatal;
import dev.trimtab.platform.threads.Pulse;
import dev.trimtab.scaler.resizer.live.ClusterSize;
import dev.trimtab.scaler.resizer.live.NannyConfiguration;
import dev.trimtab.scaler.resizer.live.NannyPass;
import dev.trimtab.scaler.resizer.sizing.Formula;
import dev.trimtab.scaler.resizer.sizing.ResizeRules;
import dev.trimtab.scaler.resizer.sizing.Sizing;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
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
            @Nullable HostAndPort health,
            @Nullable HostAndPort metrics) {}

    private Nanny() {}

    /** Runs until the process is stopped. An API server that does not answer is waited for: our exit would make the add-on unready. */
    public static void run(Config config, Connection connection, Vertx vertx) {
        Fatal.install();
        InstantSource clock = InstantSource.system();
        ApiServer api = connection.api(vertx);
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Cluster cluster = new Cluster(api);
        Journal journal = new Journal(Set.of());
        journal.onChange(decision -> DecisionLog.write(decision, false));
        Pipelines pipelines = new Pipelines(journal, metrics, clock);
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
                metrics);
        serve(
                vertx,
                config.health(),
                "--healthcheck-address",
                "/health-check",
                response -> response.setStatusCode(
                                pass.healthy() && Pulse.stuck().isEmpty() ? 200 : 500)
                        .end(response.getStatusMessage()));
        serve(
                vertx,
                config.metrics(),
                "--address",
                "/metrics",
                response -> response.putHeader("Content-Type", "text/plain; version=0.0.4")
                        .end(metrics.scrape()));

        LOG.infof(
                "Sizing %s by the rules of addon-resizer %s",
                config.sizing(), config.sizing().rules() instanceof ResizeRules.Offsets ? "2.x" : "1.8");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            pipelines.close();
            election.ifPresent(Election::close);
            cluster.close();
        }));
        election.ifPresentOrElse(
                candidate -> {
                    var _ = candidate.won().thenRunAsync(() -> pass.start(pipelines), pipelines.workers());
                    candidate.start(_ -> {});
                },
                () -> pass.start(pipelines));
        election.map(Election::lost).orElseGet(CompletableFuture::new).join();
        throw new Failure("lost Lease " + lease + "; exiting, so that another replica acts alone");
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

    /** Serves one page, unless the address is null. */
    private static void serve(
            Vertx vertx, @Nullable HostAndPort address, String flag, String path, Consumer<HttpServerResponse> page) {
        if (address == null) {
            return;
        }
        try {
            vertx.createHttpServer()
                    .requestHandler(request -> {
                        if (path.equals(request.path())) {
                            page.accept(request.response());
                        } else {
                            request.response().setStatusCode(404).end();
                        }
                    })
                    .listen(address.getPort(), address.getHost())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            throw new Failure(
                    "cannot listen on " + address + " (" + flag + "): "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }
}
