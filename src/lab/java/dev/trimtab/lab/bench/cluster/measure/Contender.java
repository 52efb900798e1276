package dev.trimtab.lab.bench.cluster.measure;

import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.lab.bench.cluster.load.Population;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import dev.trimtab.lab.bench.cluster.testbed.Testbed;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** One contender on a loaded cluster, and what has been measured of it. */
public record Contender(Testbed testbed, Population population, Processes processes, Map<Figure, Double> figures) {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    void put(Figure figure, double value) {
        figures.put(figure, value);
    }

    List<Request> requestsSince(Instant time) {
        return testbed.requests(Account.TRIMTAB, time);
    }

    /** Looks seldom, since looking takes the cores of what is measured. Gives up if one of the processes has ended. */
    public void await(String what, BooleanSupplier condition) {
        Await.until(what, PATIENCE, () -> {
            pause(Duration.ofSeconds(1));
            processes.children().forEach(ChildProcess::requireAlive);
            return condition.getAsBoolean();
        });
    }

    static void pause(Duration span) {
        Uninterruptibles.sleepUninterruptibly(span);
    }

    static double seconds(Duration span) {
        return span.toNanos() / 1e9;
    }

    static double percentile(int percent, Collection<Double> values) {
        return Quantiles.percentiles().index(percent).compute(values);
    }
}
