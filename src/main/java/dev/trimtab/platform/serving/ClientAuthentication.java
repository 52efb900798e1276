package dev.trimtab.platform.serving;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.cluster.decode.Json;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;

/**
 * How the API server proves itself to extension servers, from ConfigMap {@code extension-apiserver-authentication}.
 *
 * @param allowedNames the front proxy's common names; empty allows any that its CA has signed
 */
public record ClientAuthentication(
        List<X509Certificate> clientAuthorities,
        List<X509Certificate> proxyAuthorities,
        List<String> allowedNames,
        List<String> usernameHeaders,
        List<String> uidHeaders,
        List<String> groupHeaders,
        List<String> extraHeaderPrefixes) {

    static final Key CONFIG_MAP = new Key("kube-system", "extension-apiserver-authentication");

    /** Trusts nobody. */
    public static final ClientAuthentication NONE = read(Json.object());

    public static ClientAuthentication read(JsonNode configMap) {
        JsonNode data = configMap.path("data");
        return new ClientAuthentication(
                Pem.certificates(data.path("client-ca-file").asText()),
                Pem.certificates(data.path("requestheader-client-ca-file").asText()),
                names(data, "requestheader-allowed-names"),
                names(data, "requestheader-username-headers"),
                names(data, "requestheader-uid-headers"),
                names(data, "requestheader-group-headers"),
                names(data, "requestheader-extra-headers-prefix"));
    }

    /** A certificate from any other CA fails the handshake, so the cluster's client CA is trusted too. */
    List<X509Certificate> trusted() {
        return Stream.concat(clientAuthorities.stream(), proxyAuthorities.stream())
                .toList();
    }

    private static List<String> names(JsonNode data, String entry) {
        try {
            return Fields.texts(Json.MAPPER.readTree(data.path(entry).asText()));
        } catch (JsonProcessingException e) {
            throw new BadInput(entry + " is not a JSON array", e);
        }
    }
}
