package dev.trimtab.tools.report.write;

import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.tools.report.advice.SavingsReport;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The sentences and figures that the table and the page have in common. */
final class Wording {
    static final List<String> STAGES = List.of("Now", "After right-sizing", "After also choosing the cheapest nodes");
    static final String TOO_SHORT = "The history is too short to shrink by, so requests are only raised.";
    static final String SHARES =
            "A workload's cost is the share of its nodes' prices that it requests. Its saving becomes money only when a node goes, which the totals take into account.";

    private Wording() {}

    static String headline(SavingsReport report) {
        double now = report.monthlyCost().now();
        double after = report.monthlyCost().after();
        String costs = (report.nodes() == null ? "These workloads cost " : "This cluster costs ")
                + (report.pricesEstimated() ? "an estimated " : "") + money(now) + " a month";
        if (after < now) {
            return costs + ", and could cost " + money(after) + ": " + money(now - after) + " less ("
                    + Math.round(100 * (now - after) / now) + "%).";
        }
        return after > now
                ? costs + ". With what the pods need, it would be " + money(after) + "."
                : costs + ", and nothing is found to save.";
    }

    static Stream<String> remarks(SavingsReport report) {
        return Stream.concat(
                Stream.of(
                                "Some or all prices are estimates from the size of the nodes. Give --node-prices for real ones.")
                        .filter(_ -> report.pricesEstimated()),
                report.missing().stream());
    }

    static String subject(SavingsReport.Risk risk) {
        return risk.kind() + " " + risk.namespace() + "/" + risk.name()
                + (risk.container().isEmpty() ? "" : ", container " + risk.container() + ",");
    }

    static String money(double amount) {
        return String.format(Locale.ROOT, "%,.2f", amount + 0.0);
    }

    /** In few characters. A dash where there is none. */
    static String amount(Map<String, String> amounts, String resource) {
        double value = value(amounts, resource);
        if (Double.isNaN(value)) {
            return "-";
        }
        if (resource.equals(Resources.CPU)) {
            return value < 1 ? Math.round(value * 1000) + "m" : digits(value);
        }
        double mebibytes = value / (1 << 20);
        return mebibytes < 10_000 && mebibytes % 1024 != 0
                ? Math.round(mebibytes) + "Mi"
                : digits(mebibytes / 1024) + "Gi";
    }

    /** In cores or bytes; NaN where there is none. */
    static double value(Map<String, String> amounts, String resource) {
        String text = amounts.get(resource);
        return text == null ? Double.NaN : Quantity.parse(text).value().doubleValue();
    }

    static <T> List<T> stages(SavingsReport.Stages<T> stages) {
        return List.of(stages.now(), stages.rightSized(), stages.after());
    }

    private static String digits(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }
}
