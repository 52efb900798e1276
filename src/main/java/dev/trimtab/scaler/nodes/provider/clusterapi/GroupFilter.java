package dev.trimtab.scaler.nodes.provider.clusterapi;

import com.google.common.base.Splitter;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Selector;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One {@code --node-group-auto-discovery}. All its parts must hold, and an empty one does. */
public record GroupFilter(String namespace, String clusterName, Selector labels) {
    private static final String PREFIX = "clusterapi:";
    private static final Pattern PART = Pattern.compile("([A-Za-z0-9][\\w./-]*)=([A-Za-z0-9][\\w.-]*)");

    static GroupFilter parse(String text) {
        if (!text.startsWith(PREFIX)) {
            throw new BadInput("--node-group-auto-discovery: '" + text + "' must start with " + PREFIX);
        }
        Map<String, String> parts = new HashMap<>();
        for (String part : Splitter.on(',').trimResults().omitEmptyStrings().split(text.substring(PREFIX.length()))) {
            Matcher pair = PART.matcher(part);
            if (!pair.matches()) {
                throw new BadInput("--node-group-auto-discovery: '" + part + "' is not key=value");
            }
            if (parts.put(pair.group(1), pair.group(2)) != null) {
                throw new BadInput(
                        "--node-group-auto-discovery: " + pair.group(1) + " is given twice; repeat the flag");
            }
        }
        String namespace = Objects.toString(parts.remove("namespace"), "");
        String clusterName = Objects.toString(parts.remove("clusterName"), "");
        return new GroupFilter(namespace, clusterName, Selector.matching(parts));
    }

    boolean selects(Scalable scalable) {
        return (namespace.isEmpty() || namespace.equals(scalable.key().namespace()))
                && (clusterName.isEmpty() || clusterName.equals(scalable.clusterName()))
                && labels.matches(scalable.labels());
    }
}
