package dev.trimtab.tools.migration;

import com.google.common.base.CharMatcher;
import dev.trimtab.platform.cluster.decode.Shell;
import dev.trimtab.tools.manifests.Installation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An assessment for a terminal. */
public final class AssessmentText {
    private AssessmentText() {}

    public static List<String> lines(Assessment assessment) {
        List<String> lines = new ArrayList<>();
        for (Assessment.Judged program : assessment.programs()) {
            section(
                    lines,
                    "%s in %s, container %s, as `trimtab %s`"
                            .formatted(program.program(), program.workload(), program.container(), program.command()),
                    program.flags().isEmpty() ? List.of("no flags") : rows(program.flags()));
        }
        if (assessment.programs().isEmpty()) {
            lines.addAll(List.of("Found no Cluster Autoscaler, VPA program, Intelligent HPA or nanny.", ""));
        }
        section(lines, "Objects", rows(assessment.objects()));
        section(
                lines,
                "Equivalent HorizontalScalers",
                assessment.equivalents().isEmpty()
                        ? List.of()
                        : Installation.yaml(assessment.equivalents()).lines().toList());
        section(lines, "Not read", rows(assessment.unread()));
        section(lines, "Running now", assessment.running());
        section(lines, "Conflicts", assessment.conflicts());
        section(
                lines,
                "Equivalent command",
                List.of(Stream.concat(
                                Stream.of("trimtab", "run"),
                                assessment.runFlags().stream().map(Shell::quoted))
                        .collect(Collectors.joining(" "))));
        lines.add(Arrays.stream(Finding.Verdict.values())
                        .map(verdict -> assessment.count(verdict) + " " + verdict)
                        .collect(Collectors.joining(", "))
                + "; conflicts: " + assessment.conflicts().size());
        // A manifest's text must not steer the terminal, or pass for a line of ours.
        return lines.stream()
                .map(line -> CharMatcher.javaIsoControl().replaceFrom(line, '?'))
                .toList();
    }

    private static List<String> rows(List<Finding> findings) {
        return findings.stream()
                .map(finding -> "%-9s %s%s"
                        .formatted(
                                finding.verdict(),
                                finding.subject(),
                                finding.detail().isEmpty() ? "" : ": " + finding.detail()))
                .toList();
    }

    private static void section(List<String> lines, String title, List<String> rows) {
        if (!rows.isEmpty()) {
            lines.add(title);
            rows.forEach(row -> lines.add("  " + row));
            lines.add("");
        }
    }
}
