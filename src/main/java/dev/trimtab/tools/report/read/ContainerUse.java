package dev.trimtab.tools.report.read;

import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;

/** What one container of a workload has used, over all its pods. */
public final class ContainerUse {
    private final float[] millicores;
    private final float[] bytes;
    private final int[] pods;
    private long cpuSamples;
    private double cpuSum;
    private long peakBytes = -1;
    private boolean outOfMemory;
    private double throttled;

    /** With no steps it keeps only the totals. */
    ContainerUse(int steps) {
        millicores = new float[steps];
        bytes = new float[steps];
        pods = new int[steps];
    }

    void addCpu(int step, long amount) {
        cpuSamples++;
        cpuSum += (double) amount;
        if (step < pods.length) {
            millicores[step] += (float) amount;
            pods[step]++;
        }
    }

    void addMemory(int step, long amount) {
        peakBytes = Math.max(peakBytes, amount);
        if (step < bytes.length) {
            bytes[step] = Math.max(bytes[step], (float) amount);
        }
    }

    void ranOutOfMemory() {
        outOfMemory = true;
    }

    void throttled(double share) {
        throttled = Math.max(throttled, share);
    }

    /** A pod's mean CPU and its peak memory, as far as they are known. */
    public Resources use() {
        Resources cpu = cpuSamples == 0
                ? Resources.NONE
                : Resources.NONE.with(Resources.CPU, Quantity.millicores(Math.round(cpuSum / (double) cpuSamples)));
        return peakBytes < 0
                ? cpu
                : cpu.with(Resources.MEMORY, Quantity.bytes(peakBytes).roundedUpToMebibytes());
    }

    public boolean outOfMemory() {
        return outOfMemory;
    }

    /** The share of its CPU periods in the last day. */
    public double throttled() {
        return throttled;
    }

    /** Whether it has a value for each step. */
    public boolean recorded() {
        return pods.length > 0 && cpuSamples > 0;
    }

    /** How many pods were measured at a step. The other two are 0 where none was. */
    public int pods(int step) {
        return pods[step];
    }

    public double totalMillicores(int step) {
        return millicores[step];
    }

    /** Of the pod that used most. */
    public double mostBytes(int step) {
        return bytes[step];
    }
}
