package dev.trimtab.platform.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.platform.cluster.decode.Fields;
import io.vertx.core.MultiMap;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;

/** The user for whom the API server forwards a request. */
public record Caller(String user, String uid, List<String> groups, Map<String, List<String>> extra) {
    /** Believes the headers only if the certificate is the front proxy's: signed by its CA, and of an allowed name. */
    static Optional<Caller> of(ClientAuthentication trust, List<Certificate> chain, MultiMap headers) {
        if (chain.isEmpty()
                || !signedByProxyAuthority(trust, chain)
                || !allowedName(trust, (X509Certificate) chain.getFirst())) {
            return Optional.empty();
        }
        return values(trust.usernameHeaders(), headers)
                .findFirst()
                .map(user -> new Caller(
                        user,
                        values(trust.uidHeaders(), headers).findFirst().orElse(""),
                        values(trust.groupHeaders(), headers).toList(),
                        extra(trust, headers)));
    }

    /** From a TokenReview's status. */
    static Optional<Caller> reviewed(JsonNode status) {
        JsonNode user = status.path("user");
        return status.path("authenticated").asBoolean()
                ? Optional.of(new Caller(
                        user.path("username").asText(),
                        user.path("uid").asText(),
                        Fields.texts(user.path("groups")),
                        user.path("extra")
                                .propertyStream()
                                .collect(Collectors.toUnmodifiableMap(
                                        Map.Entry::getKey, entry -> Fields.texts(entry.getValue())))))
                : Optional.empty();
    }

    private static boolean signedByProxyAuthority(ClientAuthentication trust, List<Certificate> chain) {
        try {
            PKIXParameters parameters = new PKIXParameters(trust.proxyAuthorities().stream()
                    .map(authority -> new TrustAnchor(authority, null))
                    .collect(Collectors.toSet()));
            parameters.setRevocationEnabled(false);
            CertPathValidator.getInstance("PKIX")
                    .validate(CertificateFactory.getInstance("X.509").generateCertPath(chain), parameters);
            return true;
        } catch (GeneralSecurityException _) {
            return false;
        }
    }

    private static boolean allowedName(ClientAuthentication trust, X509Certificate certificate) {
        return trust.allowedNames().isEmpty()
                || Arrays.stream(X500Name.getInstance(
                                        certificate.getSubjectX500Principal().getEncoded())
                                .getRDNs(BCStyle.CN))
                        .anyMatch(name -> trust.allowedNames()
                                .contains(name.getFirst().getValue().toString()));
    }

    private static Stream<String> values(List<String> names, MultiMap headers) {
        return names.stream().flatMap(name -> headers.getAll(name).stream()).filter(value -> !value.isEmpty());
    }

    private static Map<String, List<String>> extra(ClientAuthentication trust, MultiMap headers) {
        Map<String, List<String>> extra = new HashMap<>();
        for (String prefix : trust.extraHeaderPrefixes()) {
            for (String header : headers.names()) {
                if (header.regionMatches(true, 0, prefix, 0, prefix.length())) {
                    extra.put(
                            decoded(header.substring(prefix.length()).toLowerCase(Locale.ROOT)),
                            headers.getAll(header));
                }
            }
        }
        return Map.copyOf(extra);
    }

    private static String decoded(String key) {
        try {
            return URLDecoder.decode(key.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException _) {
            return key;
        }
    }
}
