package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Taint;
import dev.trimtab.scaler.nodes.group.GroupOptions;
import dev.trimtab.scaler.nodes.provider.GroupSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a group's annotations say. Each reader throws {@link BadInput} that names the annotation. */
record GroupAnnotations(Scalable scalable, ClusterApiConfig config) {
    private static final String MIN = "cluster-api-autoscaler-node-group-min-size";
    private static final String MAX = "cluster-api-autoscaler-node-group-max-size";
    private static final String CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/";
    private static final int MOST_GPUS = 1024;
    private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();
    private static final Pattern LABEL = Pattern.compile("([^=\\s]+)=([^=\\s]*)");
    private static final Pattern TAINT =
            Pattern.compile("([^=:\\s]+)(?:=([^=:\\s]*))?:(NoSchedule|PreferNoSchedule|NoExecute)");

    /** Whether its owner has asked for autoscaling, correctly or not. */
    boolean optsIn() {
        return !scalable.annotations().getOrDefault(config.key(MAX), "0").equals("0");
    }

    int min() {
        return read(config.key(MIN), GroupAnnotations::count).orElse(0);
    }

    int max() {
        int max = read(config.key(MAX), GroupAnnotations::count).orElse(0);
        if (max < min()) {
            throw new BadInput("annotation " + config.key(MAX) + " is below the minimum");
        }
        return max;
    }

    GroupOptions options() {
        return settings().options(config.key("autoscaling-options-"));
    }

    Resources capacity() {
        Map<String, Quantity> amounts = new HashMap<>();
        BiConsumer<String, String> take = (annotation, resource) ->
                read(CAPACITY + annotation, GroupSettings::amount).ifPresent(amount -> amounts.put(resource, amount));
        take.accept("cpu", Resources.CPU);
        take.accept("memory", Resources.MEMORY);
        take.accept("ephemeral-disk", Resources.EPHEMERAL_STORAGE);
        take.accept("maxPods", Resources.PODS);
        read(CAPACITY + "gpu-type", type -> type)
                .filter(_ -> devices().isEmpty())
                .ifPresent(type -> take.accept("gpu-count", type));
        return new Resources(amounts);
    }

    List<Device> devices() {
        return read(CAPACITY + "dra-driver", driver -> driver)
                .flatMap(driver -> read(CAPACITY + "gpu-count", GroupAnnotations::count)
                        .map(count -> Device.gpus(driver, Math.min(count, MOST_GPUS))))
                .orElse(List.of());
    }

    Map<String, String> labels() {
        return items("labels", LABEL, "key=value").stream()
                .collect(Collectors.toMap(label -> label.group(1), label -> label.group(2), (_, later) -> later));
    }

    List<Taint> taints() {
        return items("taints", TAINT, "key=value:Effect").stream()
                .map(taint -> new Taint(taint.group(1), Objects.toString(taint.group(2), ""), taint.group(3)))
                .toList();
    }

    private List<Matcher> items(String name, Pattern syntax, String example) {
        return read(
                        CAPACITY + name,
                        text -> COMMAS.splitToStream(text)
                                .map(item -> {
                                    Matcher parts = syntax.matcher(item);
                                    if (!parts.matches()) {
                                        throw new BadInput("'" + item + "' is not " + example);
                                    }
                                    return parts;
                                })
                                .toList())
                .orElse(List.of());
    }

    private <T> Optional<T> read(String annotation, Function<String, T> parse) {
        return settings().read(annotation, parse);
    }

    private GroupSettings settings() {
        return new GroupSettings("annotation", scalable.annotations());
    }

    private static int count(String text) {
        Integer count = Ints.tryParse(text);
        if (count == null || count < 0) {
            throw new BadInput("'" + text + "' is not a whole number of 0 or more");
        }
        return count;
    }
}
