package dev.trimtab.scaler.nodes.provider.xelon;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.prometheus.BoundedHttp;
import dev.trimtab.scaler.nodes.provider.ConfigFiles;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where Xelon's API is, who we are to it, and which of its clusters is ours. */
public record XelonAccount(URI base, String token, String clientId, String clusterId) {
    /** Ids go into paths. */
    static final Pattern ID = Pattern.compile("[A-Za-z0-9][\\w.-]{0,127}");

    private static final String DEFAULT_BASE = "https://hq.xelon.ch/api/v2/";
    private static final Pattern HEADER_VALUE = Pattern.compile("\\p{Graph}+");
    private static final List<String> VARIABLES =
            List.of("XELON_BASE_URL", "XELON_TOKEN", "XELON_CLIENT_ID", "XELON_KUBERNETES_CLUSTER_ID");
    private static final List<String> KEYS = List.of("base_url", "token", "client_id", "cluster_id");

    /** A file replaces the environment entirely. Throws {@link BadInput}, which never quotes a value. */
    public static XelonAccount read(@Nullable Path file, Map<String, String> environment) {
        return file == null ? of("", VARIABLES, environment) : of("--cloud-config: ", KEYS, settings(file));
    }

    /** Leaves out the token. */
    @Override
    public String toString() {
        return "cluster " + clusterId + " at " + base;
    }

    private static XelonAccount of(String where, List<String> names, Map<String, String> given) {
        List<String> missing = names.stream()
                .filter(name -> given.getOrDefault(name, "").isBlank())
                .toList();
        if (!missing.isEmpty()) {
            throw new BadInput(where + String.join(", ", missing) + " must be set for Xelon");
        }
        BiFunction<String, Pattern, String> value = (name, syntax) -> {
            // A Secret that was made with echo ends in a newline.
            String text = given.getOrDefault(name, "").strip();
            if (!syntax.matcher(text).matches()) {
                throw new BadInput(where + name + " has characters that it cannot have");
            }
            return text;
        };
        return new XelonAccount(
                BoundedHttp.address(where + names.get(0), value.apply(names.get(0), HEADER_VALUE)),
                value.apply(names.get(1), HEADER_VALUE),
                value.apply(names.get(2), HEADER_VALUE),
                value.apply(names.get(3), ID));
    }

    private static Map<String, String> settings(Path file) {
        JsonNode object;
        try {
            object = Json.MAPPER.readTree(ConfigFiles.read("--cloud-config", file));
        } catch (JsonProcessingException e) {
            // The parser's message would quote the file.
            throw new BadInput("--cloud-config: " + file + " is not JSON"
                    + (e.getLocation() == null
                            ? ""
                            : " at line " + e.getLocation().getLineNr()));
        }
        Map<String, String> settings = new HashMap<>(ConfigFiles.settings(object, KEYS));
        settings.merge("base_url", DEFAULT_BASE, (given, usual) -> given.isBlank() ? usual : given);
        return settings;
    }
}
