package dev.trimtab.platform.reporting;

import com.google.common.base.Strings;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * {@code GET /metrics}. The values of External metrics are tenants' business figures, which RBAC guards in the external
 * metrics API, so those series are only for a caller whose token may get this path.
 */
public record MetricsRoute(Supplier<String> scrape, Predicate<String> allowsToken) {
    public static final String PATH = "/metrics";

    /** The label of a forecast's series, and its value on those that need a token. */
    public static final String METRIC_TYPE = "metric_type";

    public static final String GUARDED = "external";

    private static final String BEARER = "Bearer ";

    /** It goes before Quarkus's own route, and answers for everything that this would. */
    public void addTo(Router router) {
        router.route(PATH + "*").order(Integer.MIN_VALUE).blockingHandler(this::answer, false);
    }

    private void answer(RoutingContext request) {
        String page = scrape.get();
        String guarded = METRIC_TYPE + "=\"" + GUARDED + "\"";
        String authorization = Strings.nullToEmpty(request.request().getHeader("Authorization"));
        if (page.contains(guarded)
                && !(authorization.startsWith(BEARER) && allowsToken.test(authorization.substring(BEARER.length())))) {
            page = page.lines().filter(line -> !line.contains(guarded)).collect(Collectors.joining("\n", "", "\n"));
        }
        var _ = request.response()
                .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                .end(page);
    }
}
