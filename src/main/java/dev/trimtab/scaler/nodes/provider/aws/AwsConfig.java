package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.base.Splitter;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Which groups to scale.
 *
 * @param discovery a group is found if it has all the tags of one of these. An empty value stands for any
 */
public record AwsConfig(List<PoolBounds> named, List<Map<String, String>> discovery) {
    private static final String PREFIX = "asg:tag=";

    /** Throws {@link BadInput} that names the flag. */
    public static AwsConfig read(List<PoolBounds> named, List<String> discovery) {
        if (named.isEmpty() && discovery.isEmpty()) {
            throw new BadInput("--cloud-provider=aws needs --nodes=min:max:name, or --node-group-auto-discovery="
                    + PREFIX + "KEY,...");
        }
        return new AwsConfig(named, discovery.stream().map(AwsConfig::tags).toList());
    }

    private static Map<String, String> tags(String flag) {
        Map<String, String> tags = new LinkedHashMap<>();
        for (String tag :
                Splitter.on(',').trimResults().split(flag.startsWith(PREFIX) ? flag.substring(PREFIX.length()) : "")) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(tag);
            if (parts.getFirst().isEmpty()) {
                throw new BadInput("--node-group-auto-discovery: '" + flag + "' is not " + PREFIX + "KEY[=VALUE],...");
            }
            tags.put(parts.getFirst(), parts.size() == 2 ? parts.getLast() : "");
        }
        return tags;
    }
}
