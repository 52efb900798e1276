package dev.trimtab.tools.simulation.report;

import com.google.common.html.HtmlEscapers;
import dev.trimtab.tools.chart.Html;
import dev.trimtab.tools.simulation.RecordedNodes;
import dev.trimtab.tools.simulation.SimulationResult;
import dev.trimtab.tools.simulation.scenario.Scenario;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One page with no script and nothing to fetch. */
public record HtmlReport(Scenario scenario, List<SimulationResult> outcomes) {
    private static final int MOST_CHARTED = 20;
    private static final String DEMAND = "#cbd2d9";
    private static final List<String> COLOURS =
            List.of("#1c7ed6", "#d9480f", "#2f9e44", "#7048e8", "#c2255c", "#0c8599", "#e67700", "#5c940d", "#495057");
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <style>
            body { font: 15px/1.5 sans-serif; color: #1f2933; max-width: 1000px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
            table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
            td, th { padding: 3px 14px; border-bottom: 1px solid #e4e7eb; text-align: right }
            td:first-child { text-align: left; padding-left: 0 }
            svg { width: 100%; font-size: 12px; fill: #52606d }
            .legend { position: sticky; top: 0; background: #fff; padding: 6px 0 } .legend b { margin-right: 1.5em }
            </style>
            """;

    public String html() {
        StringBuilder page = new StringBuilder(HEAD)
                .append(element("title", scenario.name()))
                .append(element("h1", scenario.name()))
                .append(element("p", Comparison.span(scenario.time())))
                .append(table(Comparison.rows(scenario, outcomes)))
                .append("<p class=\"legend\">");
        outcomes.forEach(outcome -> page.append("<b style=\"color:")
                .append(colour(outcome))
                .append("\">&#9632; ")
                .append(escape(outcome.name()))
                .append("</b>"));
        page.append("</p>\n")
                .append(chart(
                        scenario.recordedNodes().isPresent() ? "Nodes, over the recorded number in grey" : "Nodes",
                        Stream.concat(
                                RecordedNodes.of(scenario).stream()
                                        .map(recorded -> new StepChart.Line(DEMAND, recorded.nodes(), true)),
                                outcomes.stream()
                                        .map(outcome -> new StepChart.Line(colour(outcome), outcome.nodes(), false)))));

        Map<String, Map<String, SimulationResult.WorkloadOutcome>> workloads = new LinkedHashMap<>();
        outcomes.forEach(outcome -> outcome.workloads()
                .forEach(workload -> workloads
                        .computeIfAbsent(workload.workload(), _ -> new HashMap<>())
                        .put(outcome.name(), workload)));
        int shown = 0;
        for (var workload : workloads.entrySet()) {
            page.append(element("h2", workload.getKey())).append(section(workload.getValue(), shown++ < MOST_CHARTED));
        }
        for (SimulationResult outcome : outcomes) {
            if (!outcome.warnings().isEmpty()) {
                page.append(element("h2", "The first warning of each kind in " + outcome.name()));
                outcome.warnings().values().forEach(warning -> page.append(element("p", warning)));
            }
        }
        return page.append("</html>\n").toString();
    }

    private String section(Map<String, SimulationResult.WorkloadOutcome> byVariant, boolean charted) {
        List<List<String>> rows = new ArrayList<>(
                List.of(List.of("", "Replica-hours", "Replicas", "Size at the end", "Under-provisioned, hours")));
        List<StepChart.Line> cpu = new ArrayList<>();
        List<StepChart.Line> replicas = new ArrayList<>();
        for (SimulationResult outcome : outcomes) {
            SimulationResult.WorkloadOutcome workload = byVariant.get(outcome.name());
            if (workload != null) {
                rows.add(List.of(
                        outcome.name(),
                        Comparison.number(workload.replicaHours(), 1),
                        workload.fewestReplicas() + " to " + workload.mostReplicas(),
                        workload.finalSize(),
                        Comparison.number(workload.underProvisionedHours(), 2)));
                if (cpu.isEmpty()) {
                    cpu.add(new StepChart.Line(DEMAND, workload.demand(), true));
                }
                cpu.add(new StepChart.Line(colour(outcome), workload.serving(), false));
                replicas.add(new StepChart.Line(colour(outcome), workload.replicas(), false));
            }
        }
        return table(rows)
                + (charted
                        ? chart("Cores that Ready pods request, over demand in grey", cpu.stream())
                                + chart("Replicas", replicas.stream())
                        : "");
    }

    private String chart(String title, Stream<StepChart.Line> lines) {
        return new StepChart(title, scenario.time().duration().toSeconds() / 3600.0, lines.toList()).svg();
    }

    private String colour(SimulationResult outcome) {
        return COLOURS.get(outcomes.indexOf(outcome) % COLOURS.size());
    }

    private static String table(List<List<String>> rows) {
        return IntStream.range(0, rows.size())
                .mapToObj(row -> rows.get(row).stream()
                        .map(cell -> element(row == 0 ? "th" : "td", cell))
                        .collect(Collectors.joining("", "<tr>", "</tr>\n")))
                .collect(Collectors.joining("", "<table>\n", "</table>\n"));
    }

    private static String element(String tag, String text) {
        return Html.of("<%s>%s</%s>", tag, text, tag).markup();
    }

    private static String escape(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }
}
