package dev.trimtab.cli.flags;

import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Upstream's flags that we do not implement, by name without dashes.
 *
 * @param ignored those that are harmless to ignore; each gets one warning
 * @param refused those that would change behaviour, each with the reason to give
 */
public record UpstreamFlags(Set<String> ignored, Map<String, Refusal> refused) {
    public static final UpstreamFlags NONE = new UpstreamFlags(Set.of(), Map.of());

    /** Why a flag is refused, unless it is given upstream's default, which asks for nothing. Null if there is none. */
    public record Refusal(String reason, @Nullable String harmlessValue) {}

    /** A command that takes some of upstream's flags. */
    public interface Aware {
        UpstreamFlags upstream();
    }

    /** The flags of klog, which every upstream program has. */
    public static UpstreamFlags logging() {
        return new UpstreamFlags(
                Set.of(
                        "logtostderr",
                        "alsologtostderr",
                        "stderrthreshold",
                        "vmodule",
                        "alsologtostderrthreshold",
                        "legacy-stderr-threshold-behavior",
                        "add-dir-header",
                        "log-backtrace-at",
                        "log-dir",
                        "log-file",
                        "log-file-max-size",
                        "one-output",
                        "skip-headers",
                        "skip-log-headers",
                        "log-flush-frequency",
                        "logging-format",
                        "profiling"),
                Map.of());
    }

    /** For a command that implements one of them after all. */
    public UpstreamFlags without(String name) {
        return new UpstreamFlags(Set.copyOf(Sets.difference(ignored, Set.of(name))), refused);
    }

    public UpstreamFlags and(UpstreamFlags other) {
        Map<String, Refusal> allRefused = new HashMap<>(refused);
        allRefused.putAll(other.refused);
        return new UpstreamFlags(
                Stream.concat(ignored.stream(), other.ignored.stream()).collect(Collectors.toUnmodifiableSet()),
                Map.copyOf(allRefused));
    }
}
