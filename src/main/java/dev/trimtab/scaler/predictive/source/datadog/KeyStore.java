package dev.trimtab.scaler.predictive.source.datadog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.trimtab.api.predictive.MetricProvider;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.prometheus.QueryFailure;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds an IHPA's keys: those written into it, or else {@code APIKey} and {@code APPKey} of its {@code keysFrom}. */
public final class KeyStore {
    private static final String API_KEY = "APIKey";
    private static final String APPLICATION_KEY = "APPKey";

    private record Request(String namespace, MetricProvider.Datadog declared) {}

    private final ApiServer api;

    /** Secrets are not watched, so a rotated key takes this long. */
    private final Cache<Request, DatadogKeys> known =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(2)).build();

    public KeyStore(ApiServer api) {
        this.api = api;
    }

    /** Throws {@link QueryFailure}. */
    public DatadogKeys of(String namespace, MetricProvider.Datadog declared) {
        return known.asMap().computeIfAbsent(new Request(namespace, declared), this::find);
    }

    private DatadogKeys find(Request request) {
        Map<String, String> found = new HashMap<>();
        for (EnvFromSource source :
                Objects.requireNonNullElse(request.declared().keysFrom(), List.<EnvFromSource>of())) {
            String prefix = Objects.toString(source.getPrefix(), "");
            if (source.getConfigMapRef() != null) {
                data(
                                Kind.CONFIG_MAP,
                                request.namespace(),
                                source.getConfigMapRef().getName(),
                                source.getConfigMapRef().getOptional())
                        .forEachEntry((name, value) -> found.put(prefix + name, value.asText()));
            }
            if (source.getSecretRef() != null) {
                data(
                                Kind.SECRET,
                                request.namespace(),
                                source.getSecretRef().getName(),
                                source.getSecretRef().getOptional())
                        .forEachEntry((name, value) -> found.put(
                                prefix + name, new String(Base64.getDecoder().decode(value.asText()), UTF_8)));
            }
        }
        return new DatadogKeys(
                key(request.declared().apikey(), found, API_KEY),
                key(request.declared().appkey(), found, APPLICATION_KEY));
    }

    private JsonNode data(Kind kind, String namespace, @Nullable String name, @Nullable Boolean optional) {
        if (name == null || !name.matches("[a-z0-9][a-z0-9.-]*")) {
            throw new QueryFailure("keysFrom needs the name of a " + kind.kind());
        }
        Key key = new Key(namespace, name);
        Reply reply = api.get(kind, key);
        if (reply.code() == 403) {
            throw new QueryFailure("keysFrom: Trimtab may not read " + kind.kind() + " " + key
                    + "; grant its account get on it with a Role in that namespace");
        }
        if (!reply.ok() && !(reply.notFound() && Boolean.TRUE.equals(optional))) {
            throw new QueryFailure("keysFrom: cannot read " + kind.kind() + " " + key + ": " + reply.problem());
        }
        return reply.body().path("data");
    }

    private static String key(@Nullable String written, Map<String, String> found, String name) {
        String key = (written == null || written.isBlank() ? found.getOrDefault(name, "") : written).strip();
        if (key.isEmpty()) {
            throw new QueryFailure(
                    "metricProvider.datadog has no " + name.toLowerCase(Locale.ROOT) + ", and its keysFrom no " + name);
        }
        return key;
    }
}
