package dev.trimtab.tools.report.write;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.trimtab.scaler.vertical.spec.ContainerPolicy;
import dev.trimtab.tools.report.advice.SavingsReport;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One row for each container, in cores and bytes. A workload's money stands in its first row, so that a column adds up. */
public final class ReportCsv {
    private static final List<String> HEADER = List.of(
            "namespace",
            "kind",
            "name",
            "container",
            "pods",
            "cpu_request",
            "cpu_use",
            "cpu_recommended",
            "memory_request",
            "memory_use",
            "memory_recommended",
            "monthly_cost",
            "monthly_saving",
            "prices_estimated",
            "history",
            "too_short_to_shrink",
            "risks");

    private ReportCsv() {}

    public static String of(SavingsReport report) {
        ListMultimap<List<String>, SavingsReport.Risk> risks =
                Multimaps.index(report.risks(), risk -> List.of(risk.namespace(), risk.kind(), risk.name()));
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
            csv.writeRecord(HEADER);
            for (SavingsReport.WorkloadRow workload : report.workloads()) {
                List<String> names = List.of(workload.namespace(), workload.kind(), workload.name());
                for (SavingsReport.ContainerRow container : workload.containers()) {
                    boolean first = container.equals(workload.containers().getFirst());
                    csv.writeRecord(Streams.concat(
                                    Stream.concat(names.stream(), Stream.of(container.name()))
                                            .map(ReportCsv::asText),
                                    Stream.of(Integer.toString(workload.pods())),
                                    ContainerPolicy.RESOURCES.stream()
                                            .flatMap(resource -> Stream.of(
                                                            container.requests(),
                                                            container.use(),
                                                            container.recommended())
                                                    .map(amounts -> number(Wording.value(amounts, resource)))),
                                    Stream.of(workload.monthlyCost(), workload.monthlySaving())
                                            .map(amount -> first ? number(amount) : ""),
                                    Stream.of(
                                            Boolean.toString(report.pricesEstimated()),
                                            workload.history(),
                                            Boolean.toString(container.tooShortToShrink()),
                                            risks.get(names).stream()
                                                    .filter(risk -> risk.container()
                                                                    .isEmpty()
                                                            || risk.container().equals(container.name()))
                                                    .map(risk -> risk.risk().name())
                                                    .distinct()
                                                    .collect(Collectors.joining(" "))))
                            .toList());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static String number(double value) {
        return Double.isNaN(value)
                ? ""
                : BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    /** A spreadsheet would run a cell that begins like a formula. */
    private static String asText(String name) {
        return name.matches("(?s)[-=+@\\s].*") ? "'" + name : name;
    }
}
