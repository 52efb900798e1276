package dev.trimtab.tools.report.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.hash.Hashing;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.tools.chart.Html;
import dev.trimtab.tools.report.advice.ClusterAdvice;
import dev.trimtab.tools.report.advice.SavingsReport;
import dev.trimtab.tools.report.advice.WorkloadAdvice;
import dev.trimtab.tools.report.read.ContainerUse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report as one HTML file that fetches nothing. */
public record ReportPage(ClusterAdvice advice) {
    /** The others' charts would make the file too large to mail. */
    private static final int MOST_CHARTED = 200;

    private static final int MOST_BARS = 8;

    public String html() {
        SavingsReport report = advice.report();
        String script = resource("page.js");
        return Html.of(
                        """
    <!DOCTYPE html>
    <html lang="en">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
    <title>What this cluster could save</title>
    <style>%s</style>
    <p class="quiet">Trimtab report of %s</p>
    <h1>%s</h1>
    <div class="charts">%s%s</div>
    %s
    %s
    %s
    %s
    <script>%s</script>
    </html>
    """,
                        Base64.getEncoder()
                                .encodeToString(Hashing.sha256()
                                        .hashString(script, UTF_8)
                                        .asBytes()),
                        new Html(resource("page.css")),
                        report.time().replace('T', ' ').replace("Z", " UTC"),
                        Wording.headline(report),
                        stages(report),
                        namespaces(report),
                        Html.all(Wording.remarks(report).map(remark -> Html.of("<p class=\"remark\">%s</p>", remark))),
                        risks(report),
                        workloads(),
                        nodes(report),
                        new Html(script))
                .markup();
    }

    private static Html stages(SavingsReport report) {
        List<Double> costs = Wording.stages(report.monthlyCost());
        SavingsReport.Stages<Integer> nodes = report.nodes();
        return Html.of(
                "<section><h2>Cost for a month</h2>%s</section>",
                Html.all(IntStream.range(0, nodes == null ? 2 : 3)
                        .mapToObj(stage -> bar(
                                Wording.STAGES.get(stage)
                                        + (nodes == null
                                                ? ""
                                                : ", on "
                                                        + Wording.stages(nodes).get(stage)
                                                        + (Wording.stages(nodes).get(stage) == 1 ? " node" : " nodes")),
                                Wording.money(costs.get(stage)),
                                stage == 0 ? 0 : costs.get(stage),
                                costs.get(stage),
                                Collections.max(costs)))));
    }

    private static Html namespaces(SavingsReport report) {
        ListMultimap<String, SavingsReport.WorkloadRow> rows =
                Multimaps.index(report.workloads(), SavingsReport.WorkloadRow::namespace);
        Map<String, Double> now = Maps.toMap(
                rows.keySet(),
                name -> rows.get(name).stream()
                        .mapToDouble(SavingsReport.WorkloadRow::monthlyCost)
                        .sum());
        Map<String, Double> after = Maps.toMap(
                rows.keySet(),
                name -> rows.get(name).stream()
                        .mapToDouble(row -> row.monthlyCost() - row.monthlySaving())
                        .sum());
        double most =
                Stream.concat(now.values().stream(), after.values().stream()).reduce(0.0, Math::max);
        return Html.of(
                "<section><h2>What the largest namespaces request, now and after</h2>%s</section>",
                Html.all(now.entrySet().stream()
                        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                        .limit(MOST_BARS)
                        .map(each -> {
                            double next = after.getOrDefault(each.getKey(), 0.0);
                            return bar(
                                    each.getKey(),
                                    Wording.money(each.getValue()) + " \u2192 " + Wording.money(next),
                                    next,
                                    each.getValue(),
                                    most);
                        })));
    }

    private static Html bar(String label, String figure, double green, double grey, double most) {
        DoubleFunction<Long> percent = amount -> most <= 0 ? 0 : Math.round(100 * amount / most);
        return Html.of(
                "<div class=\"bar\"><span>%s</span><b>%s</b><div><i style=\"width:%s%%\"></i><i class=\"after\" style=\"width:%s%%\"></i></div></div>",
                label, figure, percent.apply(grey), percent.apply(green));
    }

    private static Html risks(SavingsReport report) {
        return report.risks().isEmpty()
                ? Html.of("<h2>Risks</h2><p>None was found.</p>")
                : Html.of(
                        "<h2>Risks to see to first (%s)</h2><ul class=\"risks\">%s</ul>",
                        report.risks().size(),
                        Html.all(report.risks().stream()
                                .map(risk -> Html.of("<li><b>%s</b> %s</li>", Wording.subject(risk), risk.message()))));
    }

    private Html workloads() {
        return Html.of(
                """
    <h2>Workloads (%s)</h2>
    <p class="quiet">%s Use is a pod's mean CPU and its peak memory. Choose a heading to sort, and a workload for its charts and its patch.</p>
    <div class="wide"><table id="workloads"><thead><tr>%s</tr></thead>
    %s</table></div>""",
                advice.workloads().size(),
                Wording.SHARES,
                headings(Stream.of(
                        "Workload",
                        "Pods",
                        "CPU now",
                        "CPU use",
                        "CPU new",
                        "Memory now",
                        "Memory use",
                        "Memory new",
                        "Cost",
                        "Saving")),
                Html.all(IntStream.range(0, advice.workloads().size())
                        .mapToObj(index -> workload(advice.workloads().get(index), index < MOST_CHARTED))));
    }

    private Html workload(WorkloadAdvice workload, boolean charted) {
        SavingsReport.WorkloadRow row = workload.row();
        boolean tooShort = row.containers().stream().anyMatch(SavingsReport.ContainerRow::tooShortToShrink);
        List<Function<SavingsReport.ContainerRow, Map<String, String>>> columns = List.of(
                SavingsReport.ContainerRow::requests,
                SavingsReport.ContainerRow::use,
                SavingsReport.ContainerRow::recommended);
        String name = row.namespace() + "/" + row.name();
        return Html.of(
                """
    <tbody><tr><td data-key="%s"><button class="open" aria-expanded="false">%s</button> <span class="quiet">%s%s</span></td>%s%s%s%s</tr>
    <tr hidden><td colspan="10" class="detail">%s</td></tr></tbody>""",
                name,
                name,
                row.kind(),
                tooShort ? ", short history" : "",
                cell(row.pods(), row.pods() + (row.podsAfter() == row.pods() ? "" : " \u2192 " + row.podsAfter())),
                Html.all(ContainerPolicy.RESOURCES.stream()
                        .flatMap(resource -> columns.stream().map(column -> total(row, column, resource)))),
                cell(row.monthlyCost(), Wording.money(row.monthlyCost())),
                cell(row.monthlySaving(), Wording.money(row.monthlySaving())),
                detail(workload, tooShort, charted));
    }

    /** Of a pod's containers together. */
    private static Html total(
            SavingsReport.WorkloadRow row,
            Function<SavingsReport.ContainerRow, Map<String, String>> column,
            String resource) {
        Map<String, String> sum = row.containers().stream()
                .flatMap(container -> Stream.ofNullable(column.apply(container).get(resource)))
                .map(Quantity::parse)
                .reduce(Quantity::plus)
                .map(amount -> Map.of(resource, amount.toString()))
                .orElse(Map.of());
        return cell(sum.isEmpty() ? -1 : Wording.value(sum, resource), Wording.amount(sum, resource));
    }

    private Html detail(WorkloadAdvice workload, boolean tooShort, boolean charted) {
        SavingsReport.WorkloadRow row = workload.row();
        Html containers = Html.all(row.containers().stream().map(container -> {
            ContainerUse use = workload.history().use(container.name());
            return Html.of(
                    "<p><b>%s</b>: CPU %s \u2192 %s, memory %s \u2192 %s, from %s hours of history.</p><div class=\"charts\">%s</div>",
                    container.name(),
                    Wording.amount(container.requests(), Resources.CPU),
                    Wording.amount(container.recommended(), Resources.CPU),
                    Wording.amount(container.requests(), Resources.MEMORY),
                    Wording.amount(container.recommended(), Resources.MEMORY),
                    Math.round(container.historyHours()),
                    Html.all(ContainerPolicy.RESOURCES.stream()
                            .filter(_ -> charted && use.recorded())
                            .map(resource -> new Html(new UseChart(use, container, resource, advice.steps()).svg()))));
        }));
        return Html.of(
                "%s<p>%s %s</p>%s",
                containers,
                tooShort ? Wording.TOO_SHORT : "",
                row.sizedBy().isEmpty()
                        ? ""
                        : "It is sized from its total demand, since " + row.sizedBy() + " has a Utilization target.",
                row.patch().isEmpty()
                        ? Html.NOTHING
                        : Html.of(
                                "<div class=\"patch\"><pre>%s</pre><button class=\"copy\">Copy</button></div>",
                                row.patch()));
    }

    private static Html nodes(SavingsReport report) {
        return report.remainingNodes().isEmpty()
                ? Html.NOTHING
                : Html.of(
                        "<h2>What keeps each remaining node</h2><div class=\"wide\"><table id=\"nodes\"><thead><tr>%s</tr></thead>%s</table></div>",
                        headings(Stream.of("Node", "Cost", "Group", "Why it stays")),
                        Html.all(report.remainingNodes().stream()
                                .map(node -> Html.of(
                                        "<tbody><tr><td>%s</td>%s<td>%s</td><td>%s</td></tr></tbody>",
                                        node.name(),
                                        cell(node.monthlyCost(), Wording.money(node.monthlyCost())),
                                        node.group(),
                                        node.keptBy()))));
    }

    private static Html headings(Stream<String> titles) {
        return Html.all(titles.map(title -> Html.of("<th><button>%s</button></th>", title)));
    }

    private static Html cell(double key, String text) {
        return Html.of("<td data-number=\"%s\">%s</td>", key, text);
    }

    private static String resource(String name) {
        try {
            return com.google.common.io.Resources.toString(
                    com.google.common.io.Resources.getResource("report/" + name), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
