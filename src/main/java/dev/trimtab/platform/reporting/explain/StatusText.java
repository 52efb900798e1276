package dev.trimtab.platform.reporting.explain;

import dev.trimtab.core.model.Durations;
import dev.trimtab.platform.reporting.StatusJson;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A status for a terminal. */
public final class StatusText {
    private StatusText() {}

    public static String render(StatusJson status) {
        Instant now = Instant.parse(status.time());
        List<String> lines = new ArrayList<>(
                List.of((status.role().equals("observer") ? "Observer: " : "Leader: ") + status.identity()));
        status.scalers()
                .forEach(scaler -> lines.add("  %-11s %s%s"
                        .formatted(
                                scaler.scaler(),
                                scaler.state(),
                                scaler.message().isEmpty() ? "" : ": " + scaler.message())));
        Optional.ofNullable(status.brake()).ifPresent(lines::add);
        lines.add("");
        lines.add(
                status.problemCount() == 0 ? "Nothing needs attention." : "Needs attention: " + status.problemCount());
        for (StatusJson.ProblemJson problem : status.problems()) {
            lines.add("  " + problem.title() + ": " + problem.subject() + ", for "
                    + Durations.format(Duration.between(Instant.parse(problem.since()), now)) + " (" + problem.problem()
                    + ")");
            lines.add("    " + problem.message());
            lines.add("    " + problem.advice());
        }
        if (status.problemCount() > status.problems().size()) {
            lines.add("  ... and " + (status.problemCount() - status.problems().size()) + " more.");
        }
        return ExplanationText.printable(lines);
    }
}
