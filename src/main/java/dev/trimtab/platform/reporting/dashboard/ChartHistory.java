package dev.trimtab.platform.reporting.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** The last points of a few series, in bounded memory. What was not measured is NaN. */
final class ChartHistory {
    static final int POINTS = 120;

    /** A series is one value for as long as that has never changed, as requests and replicas seldom do. */
    private final float[][] series;

    private long added;

    ChartHistory(int width) {
        this.series = new float[width][1];
    }

    void add(double... point) {
        for (int at = 0; at < series.length; at++) {
            float value = (float) point[at];
            float constant = series[at][0];
            if (series[at].length == 1 && added > 0 && Float.compare(value, constant) != 0) {
                series[at] = new float[POINTS];
                Arrays.fill(series[at], constant);
            }
            series[at][(int) (added % series[at].length)] = value;
        }
        added++;
    }

    /**
     * The times and then each series, oldest first, with null for a gap: the form that the charts take.
     *
     * @param times they end with those of the points
     */
    ArrayNode columns(List<Instant> times) {
        int kept = (int) Math.min(added, POINTS);
        ArrayNode columns = Json.array();
        ArrayNode seconds = columns.addArray();
        times.subList(times.size() - kept, times.size()).forEach(time -> seconds.add(time.getEpochSecond()));
        for (float[] values : series) {
            ArrayNode column = columns.addArray();
            for (long point = added - kept; point < added; point++) {
                float value = values[(int) (point % values.length)];
                column.add(Float.isNaN(value) ? null : value);
            }
        }
        return columns;
    }
}
