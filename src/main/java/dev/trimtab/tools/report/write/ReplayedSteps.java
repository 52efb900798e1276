package dev.trimtab.tools.report.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.tools.report.read.HistorySteps;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The steps of the history that a scenario replays.
 *
 * @param measured those at which any pod of the cluster was. At the others Prometheus was down, not the pods
 */
record ReplayedSteps(HistorySteps steps, int first, BitSet measured) {

    IntStream indexes() {
        return IntStream.range(first, steps.count());
    }

    /** In whole units. A value that is NaN is a gap, which keeps the one before it. */
    ObjectNode curve(IntToDoubleFunction values, String unit) {
        StringJoiner text = new StringJoiner(" ");
        double last = indexes()
                .mapToDouble(values)
                .filter(Double::isFinite)
                .findFirst()
                .orElse(0);
        for (int step = first; step < steps.count(); step++) {
            double value = values.applyAsDouble(step);
            last = Double.isFinite(value) ? value : last;
            text.add(Long.toString(Math.round(last)));
        }
        return Json.object()
                .put("every", steps.step().toSeconds() + "s")
                .put("scale", unit)
                .put("values", text.toString());
    }
}
