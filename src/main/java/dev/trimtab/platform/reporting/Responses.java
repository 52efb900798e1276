package dev.trimtab.platform.reporting;

import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.decode.Json;
import io.vertx.ext.web.RoutingContext;

/** The replies of the routes under {@code /api}. */
public final class Responses {
    private Responses() {}

    public static void json(RoutingContext request, Object body) {
        var _ = request.response()
                .putHeader("Content-Type", ApiServer.JSON)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Cache-Control", "no-store")
                .end(Json.tree(body).toString());
    }

    public static void problem(RoutingContext request, int status, String message) {
        request.response().setStatusCode(status);
        json(request, Json.object().put("message", message));
    }
}
