package dev.trimtab.platform.reporting;

import dev.trimtab.core.attention.Problem;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Ref;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /api/status} and {@code trimtab status -o json} give. Times are RFC 3339.
 *
 * @param role {@code leader}, {@code standby} or {@code observer}
 * @param brake why nothing shrinks, if that is so
 * @param problems at most {@link #MOST_PROBLEMS}, taken from each namespace in turn
 */
@RegisterForReflection
public record StatusJson(
        String role,
        String identity,
        String time,
        @Nullable String brake,
        List<ScalerState> scalers,
        int problemCount,
        List<ProblemJson> problems) {
    public static final int MOST_PROBLEMS = 500;

    /** The state is {@code running}, {@code observing}, {@code waiting}, {@code failing} or {@code standing down}. */
    @RegisterForReflection
    public record ScalerState(String scaler, String state, String message) {
        private static final List<Map.Entry<CommonReason, String>> WORST_FIRST = List.of(
                Map.entry(CommonReason.STANDING_DOWN, "standing down"),
                Map.entry(CommonReason.PASS_FAILED, "failing"),
                Map.entry(CommonReason.WAITING, "waiting"));

        /** Empty for a scaler that has said nothing of itself, and so does not run. */
        static Optional<ScalerState> of(Scaler scaler, Journal journal) {
            List<Decision> own = journal.latest(Decision.wholeScaler(scaler).id());
            return WORST_FIRST.stream()
                    .flatMap(state -> own.stream()
                            .filter(answer -> answer.reason() == state.getKey())
                            .map(answer -> new ScalerState(scaler.label(), state.getValue(), answer.message())))
                    .findFirst()
                    .or(() -> own.stream()
                            .findAny()
                            .map(_ -> new ScalerState(
                                    scaler.label(), journal.observing(scaler) ? "observing" : "running", "")));
        }
    }

    @RegisterForReflection
    public record ProblemJson(
            String problem,
            String title,
            DecisionJson.Subject subject,
            DecisionJson.@Nullable Subject workload,
            String since,
            String message,
            String advice) {
        public static ProblemJson of(Problem problem) {
            Ref.Id workload = problem.workload();
            return new ProblemJson(
                    problem.kind().code(),
                    problem.kind().title(),
                    DecisionJson.Subject.of(problem.subject()),
                    workload == null ? null : DecisionJson.Subject.of(workload),
                    problem.since().truncatedTo(ChronoUnit.SECONDS).toString(),
                    problem.message(),
                    problem.kind().advice());
        }
    }
}
