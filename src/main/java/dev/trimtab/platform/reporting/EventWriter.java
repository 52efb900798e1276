package dev.trimtab.platform.reporting;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.cache.CacheBuilder;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.threads.FairThreads;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;

/** Turns Decisions into Kubernetes Events, best effort. A repeat raises the count of the first Event. */
public final class EventWriter implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(EventWriter.class);
    /** Of one namespace. Namespaces take turns, so a flood in one delays no other's Events. */
    private static final int BACKLOG = 1_000;

    private static final int LONGEST_MESSAGE = 1_024;

    /** As in client-go: a burst for each object, and then one Event every five minutes. */
    private static final int BURST = 25;

    private static final Duration REFILL = Duration.ofMinutes(5);

    private record Series(Ref subject, String reason, String message) {}

    private record Written(Key key, int count) {}

    private record Stream(Ref subject, Decision.Notice type) {}

    private final Writes writes;
    private final FairThreads backlog = new FairThreads("events", 1, 1);
    private final Map<Series, Written> written =
            CacheBuilder.newBuilder().maximumSize(4096).<Series, Written>build().asMap();

    /** When each object's allowance will be whole again. */
    private final Map<Stream, Instant> spentUntil =
            CacheBuilder.newBuilder().maximumSize(4096).<Stream, Instant>build().asMap();

    private volatile boolean closed;
    private long serial;

    public EventWriter(Writes writes) {
        this.writes = writes;
    }

    public void offer(Decision decision) {
        String namespace = decision.subject().key().namespace();
        if (decision.subject().apiVersion().isEmpty() || writes.refusal().isPresent()) {
            return;
        }
        if (backlog.waitingIn(namespace) >= BACKLOG) {
            LOG.debugf("Too many Events are waiting; dropped one about %s", decision.subject());
            return;
        }
        var _ = backlog.submit(namespace, () -> {
            try {
                if (!closed) {
                    write(decision);
                }
            } catch (RuntimeException e) {
                LOG.warnf("No Event about %s: %s", decision.subject(), e.getMessage());
            }
            return decision;
        });
    }

    @Override
    public void close() {
        closed = true;
    }

    void write(Decision decision) {
        if (!allow(decision)) {
            return;
        }
        Series series = new Series(
                decision.subject(),
                decision.reason().code(),
                Ascii.truncate(decision.message(), LONGEST_MESSAGE, "..."));
        String time = decision.time().truncatedTo(ChronoUnit.SECONDS).toString();
        Written earlier = written.get(series);
        if (earlier != null
                && writes.patch(
                                Kind.EVENT,
                                earlier.key(),
                                Patch.merge(Json.object()
                                        .put("count", earlier.count() + 1)
                                        .put("lastTimestamp", time)))
                        .done()) {
            written.put(series, new Written(earlier.key(), earlier.count() + 1));
            return;
        }
        JsonNode event = Json.tree(event(decision, series, time));
        WriteResult outcome = writes.create(Kind.EVENT, event);
        if (outcome.done()) {
            written.put(series, new Written(Fields.key(event), 1));
        } else {
            LOG.debugf("No Event about %s: %s", decision.subject(), outcome.problem());
        }
    }

    private boolean allow(Decision decision) {
        Stream stream = new Stream(decision.subject(), decision.notice());
        Instant until = Collections.max(List.of(spentUntil.getOrDefault(stream, decision.time()), decision.time()))
                .plus(REFILL);
        if (until.isAfter(decision.time().plus(REFILL.multipliedBy(BURST)))) {
            return false;
        }
        spentUntil.put(stream, until);
        return true;
    }

    private Event event(Decision decision, Series series, String time) {
        Ref subject = decision.subject();
        String namespace = subject.key().namespace();
        serial = Math.max(serial + 1, ChronoUnit.NANOS.between(Instant.EPOCH, decision.time()));
        String name = Ascii.truncate(subject.key().name(), 200, "x") + "." + Long.toHexString(serial);
        return new EventBuilder()
                .withMetadata(Metadata.of(new Key(namespace.isEmpty() ? "default" : namespace, name))
                        .build())
                .withType(decision.notice() == Decision.Notice.WARNING ? "Warning" : "Normal")
                .withReason(series.reason())
                .withMessage(series.message())
                .withCount(1)
                .withFirstTimestamp(time)
                .withLastTimestamp(time)
                .withReportingComponent(decision.scaler().eventSource())
                .withNewSource(decision.scaler().eventSource(), null)
                .withNewInvolvedObject()
                .withApiVersion(subject.apiVersion())
                .withKind(subject.kind())
                .withNamespace(namespace)
                .withName(subject.key().name())
                .withUid(subject.uid())
                .endInvolvedObject()
                .build();
    }
}
