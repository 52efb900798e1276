package dev.trimtab.tools.simulation.scenario;

/** An amount over time, in cores, bytes or a metric's own unit. */
@FunctionalInterface
public interface Curve {
    Curve ZERO = _ -> 0;

    /** NaN where a recording has not begun yet, which can only be before the simulation has. */
    double at(long epochSecond);
}
