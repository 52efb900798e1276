package dev.trimtab.platform.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.BiConsumer;

/** Keeps the CAs in one Secret. Any replica may create or rotate them; compare-and-swap picks the one that does. */
final class AuthoritySecret {

    private static final int ATTEMPTS = 3;

    private final ApiServer api;
    private final Writes writes;
    private final Key key;
    private final Duration lifetime;
    private final BiConsumer<Ref, String> warn;

    /** Restored if the Secret is deleted or damaged, so that callers need not learn a new CA. */
    private Authorities known = Authorities.NONE;

    AuthoritySecret(ApiServer api, Writes writes, Key key, Duration lifetime, BiConsumer<Ref, String> warn) {
        this.warn = warn;
        this.api = api;
        this.writes = writes;
        this.key = key;
        this.lifetime = lifetime;
    }

    /** The stored CAs, rotated if that is due. Throws {@link Failure} if the Secret cannot be read or written. */
    Authorities current(Instant now) {
        String problem = "";
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Reply reply = api.get(Kind.SECRET, key);
            if (!reply.ok() && !reply.notFound()) {
                throw new Failure("cannot read Secret " + key + ": " + reply.problem());
            }
            Authorities stored = Authorities.NONE;
            String damage = "";
            try {
                stored = read(reply.body().path("data"));
            } catch (BadInput e) {
                damage = String.valueOf(e.getMessage());
            }
            Authorities wanted = (stored.all().isEmpty() ? known : stored).rotated(now, lifetime);
            problem = wanted.equals(stored) ? "" : write(reply, wanted).problem();
            if (problem.isEmpty()) {
                if (!damage.isEmpty()) {
                    warn.accept(
                            Kind.SECRET.ref(key, Fields.uid(reply.body())),
                            "The CA has been replaced, because " + damage);
                }
                known = wanted;
                return wanted;
            }
        }
        throw new Failure("cannot write Secret " + key + ": " + problem);
    }

    /** Throws {@link BadInput}, which quotes nothing. */
    private static Authorities read(JsonNode data) {
        List<Credential> authorities = new ArrayList<>();
        try {
            for (int i = 0; data.has(entry(i, "crt")); i++) {
                authorities.add(new Credential(
                        Pem.certificates(text(data, entry(i, "crt"))).getFirst(),
                        Pem.key(text(data, entry(i, "key")))));
            }
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw new BadInput("it could not be read", e);
        }
        if (!authorities.stream().allMatch(Credential::matches)) {
            throw new BadInput("its key did not match its certificate");
        }
        return new Authorities(List.copyOf(authorities));
    }

    private WriteResult write(Reply current, Authorities authorities) {
        ObjectMetaBuilder metadata = Metadata.of(key).addToLabels(Endpoint.MANAGED_BY, Endpoint.NAME);
        SecretBuilder secret = new SecretBuilder();
        for (int i = 0; i < authorities.all().size(); i++) {
            Credential authority = authorities.all().get(i);
            secret.addToData(
                            entry(i, "crt"),
                            Base64.getEncoder()
                                    .encodeToString(authority.certificatePem().getBytes(UTF_8)))
                    .addToData(
                            entry(i, "key"),
                            Base64.getEncoder()
                                    .encodeToString(authority.keyPem().getBytes(UTF_8)));
        }
        if (current.notFound()) {
            return writes.create(
                    Kind.SECRET, secret.withMetadata(metadata.build()).build());
        }
        ObjectNode patch = (ObjectNode)
                Json.tree(secret.withMetadata(metadata.withResourceVersion(Fields.resourceVersion(current.body()))
                                .build())
                        .build());
        return writes.patch(
                Kind.SECRET,
                key,
                Patch.merge(patch.set("data", Patch.difference(current.body().path("data"), patch.path("data")))));
    }

    private static String entry(int index, String suffix) {
        return "ca-" + index + "." + suffix;
    }

    private static String text(JsonNode data, String entry) {
        return new String(Base64.getDecoder().decode(data.path(entry).asText()), UTF_8);
    }
}
