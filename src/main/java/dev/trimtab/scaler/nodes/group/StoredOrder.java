package dev.trimtab.scaler.nodes.group;

import java.time.Instant;

/** That a group was asked to grow to a size. */
public record StoredOrder(String group, int size, Instant placed) {}
