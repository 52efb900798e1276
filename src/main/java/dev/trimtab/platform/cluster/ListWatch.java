package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.threads.CoreThread;
import dev.trimtab.platform.threads.Pulse;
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

        /** The objects that it has left out, and would take now. */
        List<Key> wantedAgain();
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
    private final CoreThread thread;
    private final Delivered delivered = new Delivered();

    /** Where to resume; empty when a list is due. */
    private String version = "";

    private volatile boolean synced;
    private volatile boolean absent;
    private volatile String problem;

    /** The {@link System#nanoTime} after which the table is stale, unless the server is heard from. */
    private volatile long trustedUntil;

    private boolean failing;

    /** Whether storage may have been restored to before {@link #version} since we last heard of an object. */
    private boolean versionInDoubt;

    private Duration retryAfter = Duration.ZERO;

    ListWatch(ApiServer api, Query query, Timing timing, Sink sink) {
        this.api = api;
        this.query = query;
        this.timing = timing;
        this.sink = sink;
        this.problem = "the first list of " + query.kind() + " is under way";
        this.thread = new CoreThread("watch-" + query.kind().plural(), Pulse.SHORT, this::run);
    }

    void start() {
        thread.start();
    }

    void stop() {
        thread.stop();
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

    private void run() throws InterruptedException {
        Duration pause = FIRST_RETRY;
        while (!thread.stopping()) {
            for (Key key : sink.wantedAgain()) {
                delivered.forgetVersion(key);
                version = "";
            }
            retryAfter = Duration.ZERO;
            long began = System.nanoTime();
            boolean listing = version.isEmpty();
            boolean recovering = failing;
            boolean worked = attempt(listing);
            boolean lasted = System.nanoTime() - began > timing.longestRetry().toNanos();
            if (worked && (listing || lasted || recovering)) {
                pause = lasted ? FIRST_RETRY : pause;
                continue;
            }
            Pulse.sleep(Comparators.max(lasted ? FIRST_RETRY : pause, retryAfter));
            pause = lasted ? FIRST_RETRY : Collections.min(List.of(pause.multipliedBy(2), timing.longestRetry()));
        }
    }

    private boolean attempt(boolean listing) {
        try {
            return listing ? list() : versionIsKnown() && watch();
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
        retryAfter = reply.retryAfter();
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
        versionInDoubt = false;
        absent = false;
        synced = true;
        return true;
    }

    /**
     * After etcd has been restored, a watch from a version that is now in the future is accepted, and stays silent about
     * everything up to that version. So storage is asked after any watch that was cut short or said nothing.
     */
    private boolean versionIsKnown() {
        if (!versionInDoubt) {
            return true;
        }
        Reply head = api.head(query);
        if (!head.ok()) {
            return refused(head);
        }
        Long stored = Longs.tryParse(head.body().path("resourceVersion").asText());
        Long ours = Longs.tryParse(version);
        if (stored != null && ours != null && stored < ours) {
            version = "";
            return fault("the API server has gone back from version " + ours + " of " + query.kind() + " to " + stored
                    + ", as after a restore of etcd");
        }
        return true;
    }

    private boolean watch() throws IOException {
        Duration length = failing ? AFTER_A_FAULT : timing.watch();
        long began = System.nanoTime();
        boolean silent = !failing;
        versionInDoubt = true;
        String path = query.path("watch=true&allowWatchBookmarks=true&timeoutSeconds=" + length.toSeconds()
                + Query.parameter("resourceVersion", version));
        try (BodyStream stream =
                api.watch(path, query.accept(false), timing.watch().plus(timing.grace()))) {
            if (stream.code() != 200) {
                return refused(new Reply(stream.code(), MissingNode.getInstance(), stream.retryAfter()));
            }
            try (JsonParser parser = SlimTree.parser(query.kind(), stream)) {
                while (parser.nextToken() != null) {
                    JsonNode event = SlimTree.read(parser, query.unread());
                    JsonNode object = event.path("object");
                    switch (event.path("type").asText()) {
                        case "ADDED", "MODIFIED" -> put(object);
                        case "DELETED" -> remove(Fields.key(object));
                        case "BOOKMARK" -> {}
                        default -> {
                            return refused(new Reply(
                                    object.path("code").asInt(),
                                    object,
                                    Duration.ofSeconds(Math.clamp(
                                            object.at("/details/retryAfterSeconds")
                                                    .asLong(),
                                            0,
                                            60))));
                        }
                    }
                    version = Fields.resourceVersion(object);
                    silent = false;
                    heard();
                }
            }
        }
        versionInDoubt = silent || System.nanoTime() - began < length.toNanos();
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
        retryAfter = reply.retryAfter();
        // A version that is too old gives 410. Some servers give 504 for one from the future.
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
        if (!failing && !thread.stopping()) {
            failing = true;
            LOG.warnf("Will retry: %s", what);
        }
        return false;
    }
}
