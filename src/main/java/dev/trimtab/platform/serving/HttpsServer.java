package dev.trimtab.platform.serving;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Broadcast;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Source;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Serves TLS on every replica, with a certificate of its own that it swaps live when the CA rotates. */
public final class HttpsServer implements Source, AutoCloseable {
    private static final Logger LOG = Logger.getLogger(HttpsServer.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Where to listen and how long a CA lasts. */
    public record Config(Endpoint endpoint, String listenHost, Duration authorityLifetime) {}

    private record Material(Credential signer, ClientAuthentication clients) {}

    private final Vertx vertx;
    private final Config config;
    private final boolean reachable;
    private final Router router;
    private final AuthoritySecret secret;
    private final Informer<ClientAuthentication> clients;
    private final InstantSource clock;
    private final Broadcast<String> bundles = new Broadcast<>();

    private volatile @Nullable HttpServer server;
    private volatile String bundle = "";
    private volatile String problem = "the HTTPS server has no certificate yet";
    private @Nullable LiveTls tls;
    private @Nullable Material installed;
    private Instant nextCheck = Instant.EPOCH;

    /**
     * The writes are those that any replica may make, leader or not.
     *
     * @param reachable whether the API server can call us; if not, nothing may be registered
     * @param warn is told when a damaged Secret has been replaced
     */
    public HttpsServer(
            Vertx vertx,
            Config config,
            boolean reachable,
            Cluster cluster,
            Writes writes,
            BiConsumer<Ref, String> warn,
            InstantSource clock) {
        this.vertx = vertx;
        this.config = config;
        this.reachable = reachable;
        this.router = Router.router(vertx);
        this.secret = new AuthoritySecret(
                cluster.api(),
                writes,
                new Key(config.endpoint().namespace(), Endpoint.NAME + "-ca"),
                config.authorityLifetime(),
                warn);
        this.clients = cluster.watch(
                Query.named(Kind.CONFIG_MAP, ClientAuthentication.CONFIG_MAP), ClientAuthentication::read);
        this.clock = clock;
    }

    /** Handlers run on an event loop, and set their own limit on bodies. */
    public Router router() {
        return router;
    }

    public Endpoint endpoint() {
        return config.endpoint();
    }

    /** The PEM text of the CAs that callers must trust. */
    public String caBundle() {
        return bundle;
    }

    public Multi<String> caBundleChanges() {
        return bundles.stream();
    }

    public ClientAuthentication clientAuthentication() {
        return clients.get(ClientAuthentication.CONFIG_MAP).orElse(ClientAuthentication.NONE);
    }

    /** Waits until the server listens. */
    @Override
    public Optional<String> waitingFor() {
        return server == null ? Optional.of(problem) : Optional.empty();
    }

    /** Waits until the API server could call us, and so until a webhook or APIService may be registered. */
    public Source registrable() {
        return () -> reachable
                ? waitingFor()
                : Optional.of(
                        "Trimtab runs outside the cluster, so the API server can call it only with --external-host");
    }

    /** Starts listening, and keeps the certificate current. Cheap to call often. Throws {@link Failure} if the port is taken. */
    public synchronized void maintain() {
        Instant now = clock.instant();
        Material current = installed;
        if (current != null && now.isBefore(nextCheck) && current.clients().equals(clientAuthentication())) {
            return;
        }
        Authorities authorities;
        try {
            authorities = secret.current(now);
        } catch (Failure e) {
            if (!problem.equals(e.getMessage())) {
                problem = String.valueOf(e.getMessage());
                LOG.warnf("Will retry: %s", problem);
            }
            return;
        }
        nextCheck = now.plus(Collections.min(
                List.of(Duration.ofMinutes(1), config.authorityLifetime().dividedBy(30))));
        boolean newBundle = !bundle.equals(authorities.bundle());
        bundle = authorities.bundle();
        Material wanted = new Material(authorities.signer(now), clientAuthentication());
        if (!wanted.equals(current)) {
            install(wanted, now);
        }
        if (newBundle) {
            bundles.send(bundle);
        }
    }

    @Override
    public void close() {
        HttpServer listening = server;
        if (listening != null) {
            var _ = listening.close();
        }
    }

    private void install(Material material, Instant now) {
        Credential own =
                material.signer().issue("CN=" + Endpoint.NAME, config.endpoint().hostNames(), now);
        List<X509Certificate> trusted = new ArrayList<>(material.clients().trusted());
        trusted.add(material.signer().certificate());
        if (tls == null) {
            LiveTls first = new LiveTls(own, trusted);
            server = finish(vertx.createHttpServer(
                            first.options().setTcpNoDelay(true).setIdleTimeout(120))
                    .exceptionHandler(failure -> LOG.debugf("A TLS connection failed: %s", failure.getMessage()))
                    .requestHandler(router)
                    .listen(config.endpoint().port(), reachable ? config.listenHost() : "127.0.0.1"));
            tls = first;
        } else {
            tls.replace(own, trusted);
        }
        installed = material;
    }

    private <T> T finish(Future<T> step) {
        try {
            return Uninterruptibles.getUninterruptibly(step.toCompletionStage().toCompletableFuture(), PATIENCE);
        } catch (ExecutionException | TimeoutException e) {
            throw new Failure(
                    "cannot serve HTTPS on " + config.listenHost() + ":"
                            + config.endpoint().port() + " (--https-port): "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }
}
