package dev.trimtab.nodes.health;

import java.time.Instant;

/** That a group was asked to grow to a size. */
public record Order(String group, int size, Instant placed) {}
