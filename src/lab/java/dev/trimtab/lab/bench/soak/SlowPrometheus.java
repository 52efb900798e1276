package dev.trimtab.lab.bench.soak;

import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.platform.cluster.EventLoops;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Serves a daily wave that doubled a month ago, and never answers for metrics of two names. */
final class SlowPrometheus {
    static final String HISTORY_HANGS = "history_hangs";
    static final String ALL_HANGS = "all_hangs";
    private static final long DAY = 86_400;
    private static final long STEP_OF_HISTORY = 300;

    private final AtomicInteger hung = new AtomicInteger();
    private final long doubled = Instant.now().getEpochSecond() - 30 * DAY;
    private final int port;

    SlowPrometheus(Sandbox sandbox) {
        Vertx vertx = EventLoops.of(1);
        sandbox.onClose(vertx::close);
        port = vertx.createHttpServer()
                .requestHandler(this::answer)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    String address() {
        return "http://127.0.0.1:" + port;
    }

    /** How many queries have got no answer. */
    int hung() {
        return hung.get();
    }

    private void answer(HttpServerRequest request) {
        String query = request.getParam("query", "");
        long step = Long.parseLong(request.getParam("step", "1"));
        if (query.contains(ALL_HANGS) || (query.contains(HISTORY_HANGS) && step == STEP_OF_HISTORY)) {
            hung.incrementAndGet();
            return;
        }
        long end = Long.parseLong(request.getParam("end", "0"));
        var _ = request.response()
                .end(LongStream.iterate(
                                Long.parseLong(request.getParam("start", "0")),
                                time -> time <= end,
                                time -> time + step)
                        .mapToObj(time -> "[" + time + ",\"" + value(time) + "\"]")
                        .collect(Collectors.joining(
                                ",",
                                "{\"status\": \"success\", \"data\": {\"result\": [{\"metric\": {}, \"values\": [",
                                "]}]}}")));
    }

    private long value(long time) {
        return Math.round((time > doubled ? 200 : 100) * (2 + Math.sin(2 * Math.PI * time / DAY)))
                + new SplittableRandom(time).nextInt(10);
    }
}
