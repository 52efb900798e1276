package dev.trimtab.lab.sandbox.kubelet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Acts as the kubelet of every node: starts bound pods, resizes them and finishes their deletion.
 *
 * <p>It writes to a running pod only when what is asked of it changes, so a status that a test writes stays.
 */
public final class Kubelets implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(300);

    /** What was asked of a pod when it was last reported on. */
    private record Asked(boolean ready, List<JsonNode> sizes, Behaviour.Resize answer) {}

    /** Timestamps in objects have whole seconds, so delays count from when a step was first seen here. */
    private static final class Memory {
        final Instant bound = Instant.now();

        @Nullable
        Instant deleted;

        Instant readyAgain = Instant.EPOCH;

        @Nullable
        Asked asked;
    }

    private final ApiServer api;
    private final Informer<JsonNode> pods;
    private final Behaviours behaviours;
    private final Map<String, Memory> memories = new ConcurrentHashMap<>();
    private final ScheduledExecutorService workers = new ScheduledThreadPoolExecutor(
            4, Thread.ofPlatform().daemon().name("kubelet-", 1).factory(), new ThreadPoolExecutor.DiscardPolicy());

    public Kubelets(ApiServer api, Informer<JsonNode> pods, Behaviours behaviours) {
        this.api = api;
        this.pods = pods;
        this.behaviours = behaviours;
    }

    public void start() {
        pods.listen(change -> {
            if (change.after() == null) {
                memories.remove(Fields.uid(change.latest()));
            } else {
                visit(change.key(), Duration.ZERO);
            }
        });
        behaviours.onChange(namespace -> pods.table().keys().stream()
                .filter(key -> key.namespace().equals(namespace))
                .forEach(key -> visit(key, Duration.ZERO)));
        pods.table().keys().forEach(key -> visit(key, Duration.ZERO));
    }

    /** The containers of a pod that keep running: the ordinary ones, and then sidecars. */
    public static List<JsonNode> runningContainers(JsonNode pod) {
        return PodReports.running(pod);
    }

    /** Reports that a container was killed for want of memory, and has restarted. */
    public void oomKill(Key key, String container) {
        Await.until("the status of pod " + key + " to be written", TIMEOUT, () -> {
            Reply pod = api.get(Kind.POD, key);
            if (!pod.ok()) {
                throw new Failure("cannot kill a container of pod " + key + ": " + pod.problem());
            }
            PodReports reports = new PodReports(pod.body());
            reports.oomKill(container, Instant.now());
            return write(pod.body(), reports);
        });
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    static boolean finishDeletion(ApiServer api, JsonNode pod) {
        ObjectNode options = Json.object().put("gracePeriodSeconds", 0);
        options.putObject("preconditions").put("uid", Fields.uid(pod));
        Reply reply = api.send("DELETE", Kind.POD.path(Fields.key(pod)), ApiServer.JSON, options, TIMEOUT);
        return reply.ok() || reply.notFound();
    }

    private void visit(Key key, Duration delay) {
        var _ = workers.schedule(
                () -> pods.get(key)
                        .filter(pod -> pod.at("/spec/nodeName").isTextual())
                        .ifPresent(this::tend),
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    private void tend(JsonNode pod) {
        Memory memory = memories.computeIfAbsent(Fields.uid(pod), _ -> new Memory());
        try {
            synchronized (memory) {
                Behaviour behaviour = behaviours.of(pod);
                boolean done = pod.path("metadata").has("deletionTimestamp")
                        ? stop(pod, behaviour, memory)
                        : !behaviour.enabled("status") || run(pod, behaviour, memory);
                if (!done) {
                    visit(Fields.key(pod), RETRY);
                }
            }
        } catch (BadInput e) {
            behaviours.complain(pod, e);
        }
    }

    private boolean stop(JsonNode pod, Behaviour behaviour, Memory memory) {
        Duration grace = Duration.ofSeconds(
                pod.at("/metadata/deletionGracePeriodSeconds").asLong());
        memory.deleted = Objects.requireNonNullElseGet(memory.deleted, Instant::now);
        Duration delay =
                Collections.min(List.of(grace, behaviour.duration("stop-delay").orElse(Duration.ZERO)));
        return grace.isZero() || !due(pod, memory.deleted.plus(delay)) || finishDeletion(api, pod);
    }

    private boolean run(JsonNode pod, Behaviour behaviour, Memory memory) {
        Instant now = Instant.now();
        Duration delay = behaviour.duration("start-delay").orElse(Duration.ZERO);
        Instant start = memory.bound.plus(delay);
        Asked asked = new Asked(
                behaviour.enabled("ready") && due(pod, memory.readyAgain),
                PodReports.running(pod).stream()
                        .map(container -> container.path("resources"))
                        .toList(),
                behaviour.resize());
        Asked before = memory.asked;
        PodReports reports = new PodReports(pod);
        String phase = pod.at("/status/phase").asText();
        if (before == null && phase.equals("Pending") && !pod.path("status").has("containerStatuses")) {
            if (!due(pod, start)) {
                return true;
            }
            reports.start(asked.ready(), now.minus(behaviour.duration("age").orElse(Duration.ZERO)));
        } else if (!phase.equals("Running")) {
            return true;
        } else if (behaviour
                .duration("run-for")
                .filter(span -> due(pod, start.plus(span)))
                .isPresent()) {
            reports.succeed(now);
        } else if (before != null) {
            if (asked.ready() != before.ready()) {
                reports.setReady(asked.ready(), now);
            }
            if (!asked.sizes().equals(before.sizes()) || asked.answer() != before.answer()) {
                int restarts = reports.restarts();
                reports.resize(asked.answer(), now);
                if (reports.restarts() > restarts && delay.isPositive()) {
                    reports.setReady(false, now);
                    memory.readyAgain = now.plus(delay);
                    asked = new Asked(false, asked.sizes(), asked.answer());
                }
            }
        }
        boolean written = reports.status().equals(pod.path("status")) || write(pod, reports);
        if (written) {
            memory.asked = asked;
        }
        return written;
    }

    /** If the time has not come, the pod is visited again when it has. */
    private boolean due(JsonNode pod, Instant time) {
        Duration left = Duration.between(Instant.now(), time);
        if (left.isPositive()) {
            visit(Fields.key(pod), left);
        }
        return !left.isPositive();
    }

    private boolean write(JsonNode pod, PodReports reports) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", Fields.resourceVersion(pod));
        reports.status()
                .put("observedGeneration", pod.at("/metadata/generation").asLong());
        patch.set("status", Patch.difference(pod.path("status"), reports.status()));
        Reply reply = api.send(
                "PATCH",
                Kind.POD.path(Fields.key(pod)) + "/status",
                Patch.merge(patch).contentType(),
                patch,
                TIMEOUT);
        if (reply.code() == 422) {
            throw new BadInput("its status was refused: " + reply.problem());
        }
        return reply.ok();
    }
}
