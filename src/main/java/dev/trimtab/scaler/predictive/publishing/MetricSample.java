package dev.trimtab.scaler.predictive.publishing;

import java.time.Instant;

/** A measured value, for the span that ends at its time. */
public record MetricSample(Instant time, double value) {}
