package dev.trimtab.core.model;

import java.util.List;

/** Counts accelerators, whoever makes them. */
public final class Gpus {
    private static final List<String> RESOURCES = List.of(
            "nvidia.com/gpu",
            "amd.com/gpu",
            "gpu.intel.com/i915",
            "gpu.intel.com/xe",
            "habana.ai/gaudi",
            "microsoft.com/directx");

    private Gpus() {}

    public static long of(Resources resources) {
        if (resources.others().isEmpty()) {
            return 0;
        }
        long count = 0;
        for (String name : RESOURCES) {
            count += resources.orZero(name).units();
        }
        return count;
    }
}
