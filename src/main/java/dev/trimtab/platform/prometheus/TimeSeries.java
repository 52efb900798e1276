package dev.trimtab.platform.prometheus;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** One series of a reply, oldest sample first. Every value is finite; where Prometheus had none, there is no sample. */
public record TimeSeries(Map<String, String> labels, List<Sample> samples) {
    public record Sample(Instant time, double value) {}
}
