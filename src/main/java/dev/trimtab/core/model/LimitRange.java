package dev.trimtab.core.model;

import java.util.List;

public record LimitRange(Key key, List<Item> items) {
    /** The type is {@code Container}, {@code Pod} or {@code PersistentVolumeClaim}. */
    public record Item(
            String type,
            Resources min,
            Resources max,
            Resources defaultLimits,
            Resources defaultRequests,
            Resources maxLimitRequestRatio) {}
}
