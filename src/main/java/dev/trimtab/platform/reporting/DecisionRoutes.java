package dev.trimtab.platform.reporting;

import com.google.common.primitives.Longs;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;

/** {@code GET /api/decisions[?after=SEQUENCE]}: the journal's feed, newest first. */
public record DecisionRoutes(Journal journal) {

    public void addTo(Router router) {
        router.route("/api/*").handler(Loopback::only);
        router.get("/api/decisions").blockingHandler(this::feed, false);
    }

    private void feed(RoutingContext request) {
        Long after = Longs.tryParse(request.request().getParam("after", "0"));
        if (after == null) {
            Responses.problem(request, 400, "after must be a sequence number");
            return;
        }
        List<DecisionJson> decisions = journal.after(after).reversed().stream()
                .map(entry -> DecisionJson.of(entry.sequence(), entry.decision()))
                .toList();
        Responses.json(request, decisions);
    }
}
