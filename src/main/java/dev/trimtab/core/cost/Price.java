package dev.trimtab.core.cost;

import dev.trimtab.core.model.Gpus;
import dev.trimtab.core.model.Resources;
import java.math.BigDecimal;
import java.math.MathContext;

/** What one node costs for an hour. It is always above zero, so that no node looks free. */
public record Price(double perHour, Source source) {
    /** On a group, as an annotation or a tag. */
    public static final String ANNOTATION = "trimtab.dev/price";

    private static final double MOST = 1e9;

    // Near the on-demand prices of the large clouds, in US dollars.
    private static final double CORE = 0.035;
    private static final double GIB = 0.004;
    private static final double GPU = 0.7;

    /** In order of precedence. */
    public enum Source {
        GROUP("as its group states"),
        FILE("by --node-prices"),
        PROVIDER("as the provider reports"),
        ESTIMATE("by an estimate from its size");

        private final String clause;

        Source(String clause) {
            this.clause = clause;
        }
    }

    public static Price estimate(Resources size) {
        return new Price(Math.max(GIB, worthWithGpus(size)), Source.ESTIMATE);
    }

    public static double worthWithGpus(Resources amounts) {
        return worth(amounts) + GPU * (double) Gpus.of(amounts);
    }

    /** CPU and memory as one number, by the rates of the estimate. */
    public static double worth(long cpuMillis, long memoryBytes) {
        return CORE * (double) cpuMillis / 1000 + GIB * (double) memoryBytes / (1 << 30);
    }

    public static double worth(Resources requests) {
        return worth(requests.cpuMillis(), requests.memoryBytes());
    }

    public static boolean plausible(double perHour) {
        return perHour > 0 && perHour <= MOST;
    }

    /** Four digits, which is what price lists have. */
    public static String format(double amount) {
        return new BigDecimal(amount, new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    public boolean estimated() {
        return source == Source.ESTIMATE;
    }

    /** Such as {@code 0.096 an hour, by --node-prices}. */
    public String describe() {
        return format(perHour) + " an hour, " + source.clause;
    }
}
