package dev.trimtab.platform.reporting.dashboard;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.trimtab.core.attention.Attention;
import dev.trimtab.core.attention.Problem;
import dev.trimtab.core.coordination.ReplicaTargets;
import dev.trimtab.core.cost.Costs;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.reporting.DecisionJson;
import dev.trimtab.platform.reporting.Loopback;
import dev.trimtab.platform.reporting.Responses;
import dev.trimtab.platform.reporting.StatusBoard;
import dev.trimtab.platform.reporting.StatusJson;
import dev.trimtab.platform.reporting.explain.Explainer;
import dev.trimtab.platform.reporting.explain.Period;
import dev.trimtab.platform.reporting.explain.Subjects;
import dev.trimtab.platform.reporting.history.DecisionHistory;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.Router;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves the page and its data to loopback callers. Nothing on it changes anything. */
public final class Dashboard {
    private static final Duration AUDIENCE_LINGERS = Duration.ofMinutes(5);
    private static final Duration LONGEST_GAP = Duration.ofSeconds(70);
    private static final int MOST_PODS = 50;
    private static final int MOST_DECISIONS = 200;

    /** Each answer carries the status, and the warnings that are still so, as {@code Kind namespace/name Reason}. */
    @RegisterForReflection
    record Page(StatusJson status, List<String> lasting, Object data) {}

    private final Explainer explainer;
    private final ClusterView view;
    private final StatusBoard status;
    private final InstantSource clock;
    private final Loads loads;
    private volatile ForecastCurves forecasts = _ -> List.of();
    private volatile Function<Ref.Id, Map<String, Resources>> recommendations = _ -> Map.of();
    private volatile Overview.@Nullable Bill bill;
    private volatile Instant lastViewed = Instant.EPOCH;
    private Instant sampled = Instant.EPOCH;

    public Dashboard(Explainer explainer, StatusBoard status, InstantSource clock) {
        this.explainer = explainer;
        this.view = explainer.view();
        this.status = status;
        this.clock = clock;
        this.loads = new Loads(view);
    }

    public void drawForecastsFrom(ForecastCurves curves) {
        forecasts = curves;
    }

    /** The function gives a workload's recommended requests, by container. */
    public void drawRecommendationsFrom(Function<Ref.Id, Map<String, Resources>> targets) {
        recommendations = targets;
    }

    public void show(Costs costs, boolean estimated) {
        bill = Overview.Bill.of(costs, estimated);
    }

    /** Adds a point to every chart. */
    public void sample() {
        loads.sample(clock.instant());
    }

    /** The same after each poll of usage, and otherwise seldom, since a point costs a walk over every pod. */
    public synchronized void sampleIfDue() {
        Instant now = clock.instant();
        if (view.usage().polled().isAfter(sampled) || sampled.plus(LONGEST_GAP).isBefore(now)) {
            sample();
            sampled = clock.instant();
        }
    }

    /** Whether somebody is looking, which is a reason to poll usage even if no scaler needs it. */
    public boolean watched() {
        return clock.instant().isBefore(lastViewed.plus(AUDIENCE_LINGERS));
    }

    public void addTo(Router router, ReplicaTargets replicaTargets) {
        DashboardFiles.addTo(router);
        route(router, "overview", _ -> new Overview(loads.cluster(), bill));
        route(
                router,
                "workloads",
                _ -> WorkloadRow.all(view, explainer.journal().latest(), status.problems(), loads, replicaTargets));
        route(router, "nodes", _ -> GroupRow.all(view, explainer.journal().latest()));
        route(router, "history", this::history);
        route(router, "object", this::object);
    }

    private void route(Router router, String name, Function<MultiMap, Object> data) {
        router.get("/api/" + name)
                .handler(Loopback::only)
                .blockingHandler(
                        request -> {
                            Instant now = clock.instant();
                            lastViewed = now;
                            List<String> lasting = explainer.journal().latest().stream()
                                    .filter(answer -> Attention.lasts(answer, now))
                                    .map(answer -> answer.subject().id() + " "
                                            + answer.reason().code())
                                    .toList();
                            try {
                                Responses.json(
                                        request, new Page(status.status(), lasting, data.apply(request.queryParams())));
                            } catch (BadInput e) {
                                Responses.problem(request, 400, String.valueOf(e.getMessage()));
                            }
                        },
                        false);
    }

    private List<DecisionJson> history(MultiMap query) {
        Period period = Period.parse(parameter(query, "since"), parameter(query, "at"));
        List<String> words = Splitter.on(' ')
                .omitEmptyStrings()
                .splitToList(Ascii.toLowerCase(parameter(query, "q")).replace('/', ' '));
        String scaler = parameter(query, "scaler");
        boolean all = query.contains("holds");
        return explainer
                .history()
                .find(new DecisionHistory.Search(
                        _ -> true,
                        period.start(clock.instant()),
                        period.end(),
                        line -> words.isEmpty() || words.stream().allMatch(Ascii.toLowerCase(line)::contains),
                        decision ->
                                (all || decision.notable()) && (scaler.isEmpty() || scaler.equals(decision.scaler())),
                        MOST_DECISIONS));
    }

    private ObjectView object(MultiMap query) {
        Ref.Id id =
                Subjects.identify(parameter(query, "kind"), parameter(query, "namespace"), parameter(query, "name"));
        List<Pod> pods = switch (id.kind()) {
            case "Pod" -> view.pods().get(id.key()).stream().toList();
            case "Node" ->
                id.key().name().isEmpty() ? List.of() : view.podsOn(id.key().name());
            case "Namespace" ->
                view.pods().all().stream()
                        .filter(pod -> pod.owner() == null
                                && pod.key().namespace().equals(id.key().name()))
                        .toList();
            default -> view.podsOf(id);
        };
        boolean isWorkload = view.workload(id).isPresent() || loads.latest().containsKey(id);
        List<Problem> problems = status.problems().stream()
                .filter(problem -> id.equals(problem.subject()) || id.equals(problem.workload()))
                .toList();
        List<PodRow> rows = pods.stream()
                .filter(pod -> !pod.finished())
                .map(PodRow::of)
                .sorted(Comparator.comparing((PodRow row) -> row.state().isEmpty())
                        .thenComparing(PodRow::name))
                .toList();
        return new ObjectView(
                DecisionJson.Subject.of(id),
                isWorkload
                        || !pods.isEmpty()
                        || !problems.isEmpty()
                        || (id.kind().equals("Node")
                                && view.node(id.key().name()).isPresent())
                        || !explainer.journal().latest(id).isEmpty(),
                isWorkload
                        ? WorkloadRow.of(
                                id, view, loads.latest().getOrDefault(id, new Loads.Load()), Set.of(), List.of())
                        : null,
                problems.stream().map(StatusJson.ProblemJson::of).toList(),
                explainer.explain(id, Period.USUAL, clock.instant()),
                isWorkload ? SizeRow.of(pods, view, recommendations.apply(id)) : List.of(),
                rows.size(),
                rows.stream().limit(MOST_PODS).toList(),
                isWorkload ? loads.historyOf(id) : null,
                forecasts.of(id));
    }

    private static String parameter(MultiMap query, String name) {
        return Strings.nullToEmpty(query.get(name));
    }
}
