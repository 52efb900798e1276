package dev.trimtab.scaler.nodes.provider.xelon;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.prometheus.BoundedHttp;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.platform.prometheus.Trust;
import dev.trimtab.scaler.nodes.group.ChangeResult;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Xelon's four calls. Each is sent once, and none is sent while Xelon has asked us to stay away. */
public final class XelonApi {

    private static final Duration USUAL_QUIET = Duration.ofSeconds(30);
    private static final Duration LONGEST_QUIET = Duration.ofHours(1);
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int LONGEST_MESSAGE = 200;

    /** The code is 0 if no usable answer came. */
    private record Answer(int code, JsonNode body, String problem) {}

    private final XelonAccount account;
    private final BoundedHttp http;
    private final InstantSource clock;
    private volatile Instant quietUntil = Instant.MIN;

    public XelonApi(XelonAccount account, Duration timeout, InstantSource clock) {
        this.account = account;
        this.http = new BoundedHttp("Xelon", account.base(), Trust.SYSTEM, timeout);
        this.clock = clock;
    }

    /** Throws {@link Failure}. */
    public List<XelonPool> pools() {
        JsonNode pools = read("/pools");
        if (!pools.isArray()) {
            throw new Failure("Xelon's reply is not a list of pools");
        }
        return Fields.list(pools, XelonPool::read);
    }

    /** Throws {@link Failure}. */
    XelonPool pool(String id) {
        XelonPool pool = XelonPool.read(read("/pools/" + id));
        if (!pool.id().isEmpty() && !pool.id().equals(id)) {
            throw new Failure("Xelon's reply describes another pool");
        }
        return pool;
    }

    ChangeResult addNode(String pool) {
        return change("POST", "/pools/" + pool + "/nodes");
    }

    ChangeResult deleteNode(String id) {
        return change("DELETE", "/nodes/" + id);
    }

    private JsonNode read(String path) {
        Answer answer = call("GET", path);
        if (answer.code / 100 != 2) {
            throw new Failure(answer.problem);
        }
        return answer.body;
    }

    private ChangeResult change(String method, String path) {
        Answer answer = call(method, path);
        if (answer.code / 100 == 2) {
            return new ChangeResult.Done();
        }
        if (answer.code == 0 || answer.code == 408 || answer.code >= 500) {
            return new ChangeResult.Unknown(answer.problem);
        }
        return ChangeResult.refused("HTTP" + answer.code, answer.problem);
    }

    private Answer call(String method, String path) {
        if (clock.instant().isBefore(quietUntil)) {
            return throttled();
        }
        BoundedHttp.Answer answer;
        try {
            answer = http.send(
                    method,
                    "/kubernetes/" + account.clusterId() + path,
                    Map.of(
                            "Authorization",
                            "Bearer " + account.token(),
                            "X-User-Id",
                            account.clientId(),
                            "Accept",
                            "application/json",
                            "Content-Type",
                            "application/json"));
        } catch (QueryFailure e) {
            return new Answer(0, Json.object(), presentable(e.getMessage()));
        }
        if (answer.code() == TOO_MANY_REQUESTS) {
            quietUntil = clock.instant().plus(retryAfter(answer));
            return throttled();
        }
        String words = answer.code() / 100 == 3
                ? "a redirect, which is not followed"
                : answer.body()
                        .path("message")
                        .asText(answer.body().path("error").asText(""));
        return new Answer(
                answer.code(),
                answer.body(),
                "Xelon answered " + answer.code() + (words.isEmpty() ? "" : ": " + presentable(words)));
    }

    private Answer throttled() {
        return new Answer(
                TOO_MANY_REQUESTS,
                Json.object(),
                "Xelon answered 429, and gets no call until " + Instant.ofEpochSecond(quietUntil.getEpochSecond()));
    }

    /** The header holds seconds or a date. */
    private Duration retryAfter(BoundedHttp.Answer answer) {
        Duration asked;
        try {
            String date = answer.headers().firstValue("Retry-After").orElse("");
            asked = Duration.between(clock.instant(), ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME));
        } catch (DateTimeParseException _) {
            asked = answer.seconds("Retry-After");
        }
        return asked.isPositive() ? Collections.min(List.of(asked, LONGEST_QUIET)) : USUAL_QUIET;
    }

    /** A server may repeat our headers in its complaint, which goes on to logs and Events. */
    private String presentable(String words) {
        return Ascii.truncate(
                CharMatcher.javaIsoControl().replaceFrom(words.replace(account.token(), "[token]"), ' '),
                LONGEST_MESSAGE,
                "...");
    }
}
