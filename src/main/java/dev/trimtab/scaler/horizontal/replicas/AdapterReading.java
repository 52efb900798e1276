package dev.trimtab.scaler.horizontal.replicas;

import java.time.Instant;
import java.util.Map;

/** An adapter's answer for one metric. Values are in thousandths, and a time is that of the oldest sample. */
public sealed interface AdapterReading {
    /** For a Pods metric, by pod name. */
    record PerPod(Map<String, Long> values, Instant time) implements AdapterReading {}

    /** For an Object or External metric. */
    record Total(long value, Instant time) implements AdapterReading {}

    record Failed(String problem) implements AdapterReading {}
}
