package dev.trimtab.platform.reporting.explain;

import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.platform.reporting.Responses;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code GET /api/explain?kind=&namespace=&name=&since=&at=}: a list of Decisions, 404 for an unknown object, 503 on a standby. */
public final class ExplainRoute {
    /** Lists the scalers whose actions were only observed. */
    public static final String OBSERVING_HEADER = "Trimtab-Observing";

    private final Journal journal;
    private final Explainer explainer;
    private final ApiServer api;
    private final InstantSource clock;
    private final BooleanSupplier deciding;

    public ExplainRoute(Explainer explainer, ApiServer api, BooleanSupplier deciding, InstantSource clock) {
        this.journal = explainer.journal();
        this.explainer = explainer;
        this.clock = clock;
        this.api = api;
        this.deciding = deciding;
    }

    public void addTo(Router router) {
        router.get("/api/explain").blockingHandler(this::answer, false);
    }

    private void answer(RoutingContext request) {
        if (!deciding.getAsBoolean()) {
            Responses.problem(request, 503, "this replica is a standby, and only the leader decides");
            return;
        }
        Ref.Id id = Subjects.identify(
                request.request().getParam("kind", ""),
                request.request().getParam("namespace", "default"),
                request.request().getParam("name", ""));
        Period period;
        try {
            period = Period.parse(
                    request.request().getParam("since", ""), request.request().getParam("at", ""));
        } catch (BadInput e) {
            Responses.problem(request, 400, String.valueOf(e.getMessage()));
            return;
        }
        List<DecisionJson> decisions = explainer.explain(id, period, clock.instant());
        boolean mentioned = decisions.stream()
                .anyMatch(decision -> id.kind().equals("Scaler")
                        ? decision.subject().name().equals(id.key().name())
                        : !decision.subject().kind().equals("Scaler"));
        Optional<String> unknown = mentioned ? Optional.empty() : whyUnknown(id).filter(_ -> !explainer.remembers(id));
        if (unknown.isPresent()) {
            Responses.problem(request, 404, unknown.get());
        } else {
            request.response()
                    .putHeader(
                            OBSERVING_HEADER,
                            Stream.of(Scaler.values())
                                    .filter(journal::observing)
                                    .map(Scaler::label)
                                    .collect(Collectors.joining(",")));
            Responses.json(request, decisions);
        }
    }

    private Optional<String> whyUnknown(Ref.Id id) {
        Optional<Kind> kind = Subjects.served(id);
        if (kind.isEmpty()) {
            return Optional.of(id + " was not found: no scaler knows of it");
        }
        try {
            return api.get(kind.get(), id.key()).notFound() ? Optional.of(id + " was not found") : Optional.empty();
        } catch (BadInput e) {
            return Optional.of(id + " was not found: " + e.getMessage());
        }
    }
}
