package dev.trimtab.platform.reporting.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The last points of a few series that share their times, in fixed memory. What was not measured is NaN. */
final class ChartHistory {
    static final int POINTS = 120;

    private final int width;
    private final long[] seconds = new long[POINTS];
    private final float[] values;
    private long added;

    ChartHistory(int width) {
        this.width = width;
        this.values = new float[POINTS * width];
    }

    synchronized void add(Instant time, double... point) {
        int slot = (int) (added++ % POINTS);
        seconds[slot] = time.getEpochSecond();
        for (int series = 0; series < width; series++) {
            values[slot * width + series] = (float) point[series];
        }
    }

    /** The times and then each series, oldest first, with null for a gap: the form that the charts take. */
    synchronized ArrayNode columns() {
        ArrayNode columns = Json.array();
        ArrayNode times = columns.addArray();
        List<ArrayNode> series = Stream.generate(columns::addArray).limit(width).toList();
        for (long point = Math.max(0, added - POINTS); point < added; point++) {
            int slot = (int) (point % POINTS);
            times.add(seconds[slot]);
            for (int i = 0; i < width; i++) {
                float value = values[slot * width + i];
                series.get(i).add(Float.isNaN(value) ? null : value);
            }
        }
        return columns;
    }
}
