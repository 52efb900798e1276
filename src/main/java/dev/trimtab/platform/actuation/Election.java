package dev.trimtab.platform.actuation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.threads.CoreThread;
import dev.trimtab.platform.threads.Pulse;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * Leader election on one Lease. The client's own elector is not used: it goes on leading past the deadline when the
 * API server is slow, and compares the holder's clock with ours. Here every interval is measured on our own monotonic
 * clock, and authority lapses by itself, whether or not the electing thread gets to run.
 */
public final class Election implements Authority, AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Election.class);
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    public record Timing(Duration leaseDuration, Duration renewDeadline, Duration retryPeriod) {
        public Timing {
            if (!retryPeriod.isPositive()
                    || retryPeriod.compareTo(renewDeadline) >= 0
                    || renewDeadline.compareTo(leaseDuration) >= 0) {
                throw new BadInput("leader election needs 0 < retry-period < renew-deadline < lease-duration");
            }
        }
    }

    private final ApiServer api;
    private final Key lease;
    private final String identity;
    private final Timing timing;
    private final InstantSource clock;
    private final CompletableFuture<Void> won = new CompletableFuture<>();
    private final CompletableFuture<Void> lost = new CompletableFuture<>();
    private final CoreThread thread = new CoreThread("election", Pulse.SHORT, this::run);

    private volatile Consumer<ObjectNode> metadata = _ -> {};
    private volatile boolean leading;
    private volatile long renewedNanos;
    private String seenVersion = "";
    private long seenNanos;
    private String lastProblem = "";

    public Election(ApiServer api, Key lease, String identity, Timing timing, InstantSource clock) {
        this.api = api;
        this.lease = lease;
        this.identity = identity;
        this.timing = timing;
        this.clock = clock;
    }

    /** This host's name, which is its pod's, then {@code _} and a nonce. */
    public static String newIdentity() {
        return Objects.requireNonNullElse(System.getenv("HOSTNAME"), "trimtab") + "_" + UUID.randomUUID();
    }

    /** Stands for election. The consumer adds to the metadata of each Lease that we write. */
    public void start(Consumer<ObjectNode> addMetadata) {
        metadata = addMetadata;
        thread.start();
    }

    public CompletableFuture<Void> won() {
        return won;
    }

    /** Completes when a Lease that was won is lost. It is never won again: the process should exit. */
    public CompletableFuture<Void> lost() {
        return lost;
    }

    @Override
    public Optional<String> refusal() {
        return leading && timeLeft().isPositive() ? Optional.empty() : Optional.of("this replica is not the leader");
    }

    /** Stops, and hands the Lease over at once if we hold it. */
    @Override
    public void close() {
        thread.stop();
        thread.awaitEnd(timing.renewDeadline());
        boolean held = leading;
        leading = false;
        if (held) {
            Reply current = api.get(Kind.LEASE.path(lease), timing.retryPeriod());
            if (holder(current).equals(identity)) {
                report(write(
                        current,
                        Json.object().put("holderIdentity", "").put("leaseDurationSeconds", 1),
                        timing.retryPeriod()));
            }
        }
    }

    private void run() throws InterruptedException {
        while (!leading || timeLeft().isPositive()) {
            long began = System.nanoTime();
            Reply current = api.get(Kind.LEASE.path(lease), patience());
            if (leading && current.ok() && !holder(current).equals(identity)) {
                break;
            }
            if (claim(current) && (!leading || timeLeft().isPositive())) {
                renewedNanos = began;
                leading = true;
                won.complete(null);
            }
            Pulse.sleep(
                    leading
                            ? Collections.min(List.of(timing.retryPeriod(), timeLeft()))
                            : timing.retryPeriod().dividedBy(2));
        }
        leading = false;
        lost.complete(null);
        thread.stop();
    }

    private boolean claim(Reply current) {
        if (!current.ok() && !current.notFound()) {
            return report(current);
        }
        boolean ours = holder(current).equals(identity);
        if (!ours && !holder(current).isEmpty() && !expired(current.body())) {
            return false;
        }
        String now = MICRO_TIME.format(clock.instant());
        ObjectNode spec = Json.object()
                .put("holderIdentity", identity)
                .put("leaseDurationSeconds", Math.ceilDiv(timing.leaseDuration().toMillis(), 1000))
                .put("renewTime", now);
        if (!ours) {
            spec.put("acquireTime", now)
                    .put(
                            "leaseTransitions",
                            current.body().at("/spec/leaseTransitions").asInt(-1) + 1);
        }
        return report(write(current, spec, patience()));
    }

    /** A Lease has expired when we have seen it unchanged for its whole duration. */
    private boolean expired(JsonNode current) {
        if (!Fields.resourceVersion(current).equals(seenVersion)) {
            seenVersion = Fields.resourceVersion(current);
            seenNanos = System.nanoTime();
        }
        return System.nanoTime() - seenNanos
                > TimeUnit.SECONDS.toNanos(
                        current.at("/spec/leaseDurationSeconds").asLong());
    }

    private Reply write(Reply current, ObjectNode spec, Duration timeout) {
        ObjectNode object = Kind.LEASE.blank(lease).set("spec", spec);
        metadata.accept(object);
        if (current.notFound()) {
            return api.send("POST", Kind.LEASE.path(lease.namespace()), ApiServer.JSON, object, timeout);
        }
        object.withObject("/metadata").put("resourceVersion", Fields.resourceVersion(current.body()));
        return api.send("PATCH", Kind.LEASE.path(lease), Patch.merge(object).contentType(), object, timeout);
    }

    private boolean report(Reply reply) {
        String problem = reply.ok() || reply.conflict() || thread.stopping() ? "" : reply.problem();
        if (!problem.isEmpty() && !problem.equals(lastProblem)) {
            LOG.warnf("Cannot hold Lease %s: %s", lease, problem);
        }
        lastProblem = problem;
        return reply.ok();
    }

    private static String holder(Reply lease) {
        return lease.body().at("/spec/holderIdentity").asText("");
    }

    private Duration patience() {
        return timing.renewDeadline().dividedBy(2);
    }

    private Duration timeLeft() {
        return timing.renewDeadline().minusNanos(System.nanoTime() - renewedNanos);
    }
}
