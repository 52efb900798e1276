package dev.trimtab.predictive;

import java.time.Instant;

/** A measured value, for the span that ends at its time. */
public record Reading(Instant time, double value) {}
