package dev.trimtab.scaler.nodes.provider.externalgrpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.nodes.provider.ConfigFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --cloud-config} says.
 *
 * @param tls null for plain text
 */
public record GrpcConfig(HostAndPort address, @Nullable Tls tls, Duration timeout) {
    private static final List<String> KEYS = List.of("address", "cert", "key", "cacert", "grpc_timeout");

    /** The PEM files of mutual TLS. */
    public record Tls(Path certificate, Path key, Path authority) {}

    /** Throws {@link BadInput} that names the key, also if a file that it names is unusable. */
    public static GrpcConfig read(@Nullable Path file) {
        if (file == null) {
            throw new BadInput(
                    "--cloud-provider=externalgrpc needs --cloud-config, a YAML file with the server's address");
        }
        String text = ConfigFiles.read("--cloud-config", file);
        List<JsonNode> documents;
        try {
            documents = Json.documents(text);
        } catch (BadInput e) {
            throw new BadInput("--cloud-config: " + file + ": " + e.getMessage(), e);
        }
        Map<String, String> settings =
                ConfigFiles.settings(documents.size() == 1 ? documents.getFirst() : Json.array(), KEYS);
        GrpcConfig config = new GrpcConfig(
                setting(settings, "address", "", GrpcConfig::address),
                tls(settings),
                setting(settings, "grpc_timeout", "5s", GrpcConfig::timeout));
        Channels.credentials(config.tls);
        return config;
    }

    /** Half of a TLS setup is refused, since falling back to plain text would go unnoticed. */
    private static @Nullable Tls tls(Map<String, String> settings) {
        if (Stream.of("cert", "key", "cacert")
                .allMatch(key -> settings.getOrDefault(key, "").isEmpty())) {
            return null;
        }
        Function<String, Path> path = key -> setting(settings, key, "", text -> Path.of(text));
        return new Tls(path.apply("cert"), path.apply("key"), path.apply("cacert"));
    }

    private static <T> T setting(
            Map<String, String> settings, String key, String otherwise, Function<String, T> parse) {
        String text = settings.getOrDefault(key, otherwise);
        if (text.isEmpty()) {
            throw new BadInput("--cloud-config: " + key + " must be set");
        }
        try {
            return parse.apply(text);
        } catch (IllegalArgumentException e) {
            throw new BadInput("--cloud-config: " + key + ": " + e.getMessage(), e);
        }
    }

    private static HostAndPort address(String text) {
        HostAndPort address = HostAndPort.fromString(text).requireBracketsForIPv6();
        if (!address.hasPort() || !address.getHost().matches("[A-Za-z0-9:][A-Za-z0-9.:-]*")) {
            throw new BadInput("'" + text + "' is not host:port");
        }
        return address;
    }

    private static Duration timeout(String text) {
        Duration timeout = Durations.parse(text);
        if (timeout.toMillis() == 0) {
            throw new BadInput("must be at least 1ms");
        }
        return timeout;
    }
}
