package dev.trimtab.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Lists a kind and then watches it, for ever, on a thread of its own.
 *
 * <p>A frozen connection looks like a quiet cluster. So the server is asked to end each watch after a short while,
 * and one that it does not end counts as a fault.
 */
final class ListWatch {
    private static final Logger LOG = Logger.getLogger(ListWatch.class);
    private static final int FORBIDDEN = 403;
    private static final int GONE = 410;
    /** On a quiet kind, only a watch's end shows that the server is back. So the first after a fault is short. */
    private static final Duration AFTER_A_FAULT = Duration.ofSeconds(1);

    private static final Duration FIRST_RETRY = Duration.ofMillis(200);

    interface Sink {
        void put(Key key, JsonNode object);

        void remove(Key key);
    }

    /**
     * @param watch how long the server keeps each watch open
     * @param grace how much longer we wait for it to end, and how long faults may last before the table is stale
     * @param longestRetry the longest pause after a fault, or between looks for an absent kind
     */
    record Timing(Duration watch, Duration grace, Duration longestRetry) {
        static final Timing USUAL = new Timing(Duration.ofSeconds(50), Duration.ofSeconds(10), Duration.ofSeconds(5));
    }

    private final ApiServer api;
    private final Query query;
    private final Timing timing;
    private final Sink sink;
    private final Thread thread;
    private final Delivered delivered = new Delivered();

    /** Where to resume; empty when a list is due. */
    private String version = "";

    private volatile boolean synced;
    private volatile boolean absent;
    private volatile String problem;

    /** The {@link System#nanoTime} after which the table is stale, unless the server is heard from. */
    private volatile long trustedUntil;

    private boolean failing;

    ListWatch(ApiServer api, Query query, Timing timing, Sink sink) {
        this.api = api;
        this.query = query;
        this.timing = timing;
        this.sink = sink;
        this.problem = "the first list of " + query.kind() + " is under way";
        this.thread = Thread.ofPlatform()
                .daemon()
                .name("watch-" + query.kind().plural())
                .unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void stop() {
        thread.interrupt();
    }

    boolean synced() {
        return synced;
    }

    boolean absent() {
        return absent;
    }

    boolean stale() {
        return synced && System.nanoTime() - trustedUntil > 0;
    }

    String problem() {
        return problem;
    }

    private void run() {
        Duration pause = FIRST_RETRY;
        while (!thread.isInterrupted()) {
            long began = System.nanoTime();
            boolean listing = version.isEmpty();
            boolean recovering = failing;
            boolean worked = attempt(listing);
            boolean lasted = System.nanoTime() - began > timing.longestRetry().toNanos();
            if (worked && (listing || lasted || recovering)) {
                pause = lasted ? FIRST_RETRY : pause;
                continue;
            }
            try {
                Thread.sleep(lasted ? FIRST_RETRY : pause);
            } catch (InterruptedException _) {
                return;
            }
            pause = lasted ? FIRST_RETRY : Collections.min(List.of(pause.multipliedBy(2), timing.longestRetry()));
        }
    }

    private boolean attempt(boolean listing) {
        try {
            return listing ? list() : watch();
        } catch (IOException | RuntimeException e) {
            return fault("watching " + query.kind() + " failed: " + ApiServer.describe(e));
        }
    }

    private boolean list() {
        Set<Key> unseen = delivered.keys();
        Reply reply = api.parseList(query, item -> {
            JsonNode object = SlimTree.object(item, query.unread(), delivered::has);
            unseen.remove(Fields.key(object));
            if (!delivered.has(object)) {
                put(object);
            }
        });
        if (reply.notFound()) {
            synced = false;
            absent = true;
            problem = "the API server does not serve " + query.kind() + "; is its CRD installed?";
            unseen.forEach(this::remove);
            return false;
        }
        if (reply.code() == FORBIDDEN && query.optional()) {
            if (!synced) {
                LOG.warnf("Doing without %s: %s", query.kind(), reply.problem());
            }
            heard();
            synced = true;
            return false;
        }
        if (!reply.ok()) {
            return fault("listing " + query.kind() + " failed: " + reply.problem());
        }
        unseen.forEach(this::remove);
        version = reply.body().path("resourceVersion").asText("0");
        heard();
        absent = false;
        synced = true;
        return true;
    }

    private boolean watch() throws IOException {
        String path = query.path("watch=true&allowWatchBookmarks=true&timeoutSeconds="
                + (failing ? AFTER_A_FAULT : timing.watch()).toSeconds() + Query.parameter("resourceVersion", version));
        try (BodyStream stream =
                api.watch(path, query.accept(false), timing.watch().plus(timing.grace()))) {
            if (stream.code() != 200) {
                return refused(Reply.empty(stream.code()));
            }
            try (JsonParser parser = Json.MAPPER.getFactory().createParser(stream)) {
                while (parser.nextToken() != null) {
                    JsonNode event = SlimTree.read(parser, query.unread());
                    JsonNode object = event.path("object");
                    switch (event.path("type").asText()) {
                        case "ADDED", "MODIFIED" -> put(object);
                        case "DELETED" -> remove(Fields.key(object));
                        case "BOOKMARK" -> {}
                        default -> {
                            return refused(new Reply(object.path("code").asInt(), object));
                        }
                    }
                    version = Fields.resourceVersion(object);
                    heard();
                }
            }
        }
        heard();
        return true;
    }

    private void put(JsonNode object) {
        Key key = Fields.key(object);
        delivered.add(key, object, () -> sink.put(key, object));
    }

    private void remove(Key key) {
        sink.remove(key);
        delivered.remove(key);
    }

    private boolean refused(Reply reply) {
        // A version that is too old gives 410. One from the future, as after a restore of etcd, gives 504.
        if (reply.code() == GONE
                || (reply.code() == FORBIDDEN && query.optional())
                || reply.code() == 504
                || reply.notFound()) {
            version = "";
        }
        return fault("watching " + query.kind() + " failed: " + reply.problem());
    }

    private void heard() {
        trustedUntil = System.nanoTime() + timing.watch().plus(timing.grace()).toNanos();
        if (failing) {
            failing = false;
            LOG.infof("The watch of %s is current again", query.kind());
        }
        problem = "the API server has gone silent";
    }

    private boolean fault(String what) {
        problem = what;
        long limit = System.nanoTime() + timing.grace().toNanos();
        if (trustedUntil - limit > 0) {
            trustedUntil = limit;
        }
        if (!failing && !thread.isInterrupted()) {
            failing = true;
            LOG.warnf("Will retry: %s", what);
        }
        return false;
    }
}
