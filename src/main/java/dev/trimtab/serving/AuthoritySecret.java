package dev.trimtab.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Patch;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Key;
import dev.trimtab.model.Ref;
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

    private Outcome write(Reply current, Authorities authorities) {
        ObjectNode data = Json.object();
        for (int i = 0; i < authorities.all().size(); i++) {
            data.put(
                    entry(i, "crt"),
                    Base64.getEncoder()
                            .encodeToString(
                                    authorities.all().get(i).certificatePem().getBytes(UTF_8)));
            data.put(
                    entry(i, "key"),
                    Base64.getEncoder()
                            .encodeToString(authorities.all().get(i).keyPem().getBytes(UTF_8)));
        }
        ObjectNode secret = Kind.SECRET.blank(key);
        secret.withObject("/metadata/labels").put(Endpoint.MANAGED_BY, Endpoint.NAME);
        if (current.notFound()) {
            return writes.create(Kind.SECRET, secret.set("data", data));
        }
        secret.withObject("/metadata").put("resourceVersion", Fields.resourceVersion(current.body()));
        return writes.patch(
                Kind.SECRET,
                key,
                Patch.merge(secret.set("data", Patch.difference(current.body().path("data"), data))));
    }

    private static String entry(int index, String suffix) {
        return "ca-" + index + "." + suffix;
    }

    private static String text(JsonNode data, String entry) {
        return new String(Base64.getDecoder().decode(data.path(entry).asText()), UTF_8);
    }
}
