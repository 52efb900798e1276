package dev.trimtab.cli.flags;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.nodes.scaledown.DownConfig;
import dev.trimtab.scaler.nodes.scaleup.ScaleUpConfig.ClusterLimits;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The least and the most that the whole cluster holds. */
@RegisterForReflection
final class NodeLimitFlags {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9}):(\\d{1,9})");

    private record Range(long min, long max) {}

    @Option(
            names = "--max-nodes-total",
            paramLabel = "N",
            defaultValue = "0",
            description = "The most nodes that the cluster grows to; 0 for no limit.")
    int maxNodes;

    @Option(
            names = "--cores-total",
            paramLabel = "MIN:MAX",
            defaultValue = "0:320000",
            description = "The cluster's cores.")
    String cores;

    @Option(
            names = "--memory-total",
            paramLabel = "MIN:MAX",
            defaultValue = "0:6400000",
            description = "The cluster's memory, in GiB.")
    String memory;

    @Option(
            names = "--gpu-total",
            paramLabel = "TYPE:MIN:MAX",
            description = "The cluster's GPUs of one type. Repeatable.")
    List<String> gpus = new ArrayList<>();

    ClusterLimits maximums() {
        return new ClusterLimits(
                FlagChecks.atLeast("--max-nodes-total", maxNodes, 0),
                range("--cores-total", cores).max(),
                range("--memory-total", memory).max(),
                gpus(Range::max));
    }

    DownConfig.Minimums minimums() {
        return new DownConfig.Minimums(
                range("--cores-total", cores).min(),
                range("--memory-total", memory).min() << 30,
                gpus(Range::min));
    }

    private Map<String, Long> gpus(ToLongFunction<Range> end) {
        Map<String, Long> byType = new HashMap<>();
        for (String limit : gpus) {
            int colon = limit.indexOf(':');
            if (colon < 1 || limit.lastIndexOf(':') == colon) {
                throw new BadInput("--gpu-total: '" + limit + "' is not type:min:max, such as nvidia-t4:0:8");
            }
            byType.put(limit.substring(0, colon), end.applyAsLong(range("--gpu-total", limit.substring(colon + 1))));
        }
        return Map.copyOf(byType);
    }

    private static Range range(String flag, String text) {
        Matcher ends = RANGE.matcher(text);
        if (!ends.matches() || Long.parseLong(ends.group(1)) > Long.parseLong(ends.group(2))) {
            throw new BadInput(flag + ": '" + text + "' is not min:max, such as 0:64");
        }
        return new Range(Long.parseLong(ends.group(1)), Long.parseLong(ends.group(2)));
    }
}
