package dev.trimtab.tools.simulation;

import dev.trimtab.tools.simulation.scenario.Timeline;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One number at each step: its range, its integral, and a few hundred points of it for a chart. */
final class StepSeries {
    private static final int MOST_POINTS = 500;

    private final double stepHours;
    private final int stride;
    private final double[] slices;
    private int steps;
    private double least = Double.MAX_VALUE;
    private double most;

    StepSeries(Timeline time) {
        int all = (int) time.duration().dividedBy(time.step());
        stepHours = time.step().toSeconds() / 3600.0;
        stride = Math.ceilDiv(all, MOST_POINTS);
        slices = new double[Math.ceilDiv(all, stride)];
    }

    void add(double value) {
        slices[steps++ / stride] += value;
        least = Math.min(least, value);
        most = Math.max(most, value);
    }

    /** To four places, which is finer than one step. */
    double hours() {
        return Math.rint(Arrays.stream(slices).sum() * stepHours * 10_000) / 10_000;
    }

    int least() {
        return (int) least;
    }

    int most() {
        return (int) most;
    }

    List<SimulationResult.Point> points() {
        return IntStream.range(0, slices.length)
                .mapToObj(i -> new SimulationResult.Point(
                        stepHours * i * stride, slices[i] / Math.min(stride, steps - i * stride)))
                .toList();
    }
}
