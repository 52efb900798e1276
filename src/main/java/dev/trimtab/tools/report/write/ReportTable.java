package dev.trimtab.tools.report.write;

import com.google.common.base.Splitter;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.tools.report.advice.SavingsReport;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report in 80 columns. */
public final class ReportTable {
    private static final int WIDTH = 80;
    private static final int NAME = 23;
    private static final int LONGEST_LIST = 25;
    private static final int SCREEN = 50;
    private static final String ROW = "%-" + NAME + "s%6s%6s%6s%7s%7s%7s%9s%9s";

    private final List<String> lines = new ArrayList<>();

    private ReportTable() {}

    public static String of(SavingsReport report) {
        ReportTable table = new ReportTable();
        table.totals(report);
        table.list(
                "Risks",
                report.risks().stream()
                        .map(risk -> Wording.subject(risk) + " " + risk.message())
                        .toList());
        table.workloads(report.workloads());
        table.list(
                "What keeps each remaining node",
                report.remainingNodes().stream()
                        .map(node -> node.name() + ": " + node.keptBy())
                        .toList());
        table.list("Not known", Wording.remarks(report).toList());
        if (table.lines.size() > SCREEN) {
            table.lines.add("");
            table.wrap("", Wording.headline(report));
        }
        return table.lines.stream()
                .map(line -> line.replaceAll("[\\p{Cc}\\p{Cf}]", " ").stripTrailing() + "\n")
                .collect(Collectors.joining());
    }

    private void totals(SavingsReport report) {
        wrap("", Wording.headline(report));
        SavingsReport.Stages<Integer> nodes = report.nodes();
        if (nodes != null) {
            String row = "%-40s%7s%14s";
            lines.addAll(List.of("", row.formatted("", "NODES", "A MONTH")));
            for (int stage = 0; stage < Wording.STAGES.size(); stage++) {
                lines.add(row.formatted(
                        Wording.STAGES.get(stage),
                        Wording.stages(nodes).get(stage),
                        Wording.money(Wording.stages(report.monthlyCost()).get(stage))));
            }
        }
    }

    private void workloads(List<SavingsReport.WorkloadRow> workloads) {
        if (workloads.isEmpty()) {
            return;
        }
        lines.addAll(List.of(
                "",
                ROW.formatted("", "CPU", "", "", "MEMORY", "", "", "A MONTH", ""),
                ROW.formatted("WORKLOAD (PODS)", "NOW", "USE", "NEW", "NOW", "USE", "NEW", "COST", "SAVING")));
        for (SavingsReport.WorkloadRow workload : workloads) {
            String name = workload.namespace() + "/" + workload.name() + " (" + workload.pods() + ")";
            if (workload.containers().size() == 1) {
                row(name, workload.containers().getFirst(), workload);
            } else {
                row(name, null, workload);
                workload.containers().forEach(container -> row("  " + container.name(), container, null));
            }
        }
        lines.add("");
        if (workloads.stream()
                .flatMap(workload -> workload.containers().stream())
                .anyMatch(SavingsReport.ContainerRow::tooShortToShrink)) {
            wrap("", "* " + Wording.TOO_SHORT);
        }
        wrap("", "USE is a pod's mean CPU and its peak memory. " + Wording.SHARES);
    }

    /** A long name gets lines of its own. */
    private void row(
            String name, SavingsReport.@Nullable ContainerRow container, SavingsReport.@Nullable WorkloadRow workload) {
        String marked = name + (container != null && container.tooShortToShrink() ? " *" : "");
        List<String> cells = new ArrayList<>(List.of(marked.length() > NAME ? "" : marked));
        if (marked.length() > NAME) {
            Splitter.fixedLength(WIDTH).split(marked).forEach(lines::add);
        }
        for (String resource : ContainerPolicy.RESOURCES) {
            cells.addAll(
                    container == null
                            ? List.of("", "", "")
                            : Stream.of(container.requests(), container.use(), container.recommended())
                                    .map(amounts -> Wording.amount(amounts, resource))
                                    .toList());
        }
        cells.addAll(
                workload == null
                        ? List.of("", "")
                        : List.of(money(workload.monthlyCost()), money(workload.monthlySaving())));
        lines.add(ROW.formatted(cells.toArray()));
    }

    private static String money(double amount) {
        return Math.abs(amount) < 1000 ? Wording.money(amount) : Long.toString(Math.round(amount));
    }

    private void list(String title, List<String> items) {
        if (!items.isEmpty()) {
            lines.addAll(List.of("", title));
            items.stream().limit(LONGEST_LIST).forEach(item -> wrap("- ", item));
            if (items.size() > LONGEST_LIST) {
                wrap("- ", "and " + (items.size() - LONGEST_LIST) + " more, which -o html and -o json list");
            }
        }
    }

    private void wrap(String bullet, String text) {
        int room = WIDTH - bullet.length();
        Matcher line = Pattern.compile("\\s*(.{1," + room + "}(?=\\s|$)|.{" + room + "})", Pattern.DOTALL)
                .matcher(text);
        for (String indent = bullet; line.find(); indent = " ".repeat(bullet.length())) {
            lines.add(indent + line.group(1));
        }
    }
}
