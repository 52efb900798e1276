package dev.trimtab.platform.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.MockApiServer;
import io.vertx.core.MultiMap;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AccessTest {
    private static final Access.Right LIST = new Access.Right.ToList("group", "v1", "jobs", "shop");

    private final Instant now = Instant.now();
    private final Credential proxyAuthority = Credential.authority("CN=proxy-ca", now, Duration.ofDays(1));
    private final ClientAuthentication trust = ClientAuthentication.read(Json.tree(Map.of(
            "data",
            Map.of(
                    "requestheader-client-ca-file",
                    proxyAuthority.certificatePem(),
                    "requestheader-allowed-names",
                    "[\"proxy\"]",
                    "requestheader-username-headers",
                    "[\"X-Remote-User\"]",
                    "requestheader-group-headers",
                    "[\"X-Remote-Group\"]",
                    "requestheader-extra-headers-prefix",
                    "[\"X-Remote-Extra-\"]"))));
    private final MultiMap headers = MultiMap.caseInsensitiveMultiMap()
            .add("x-remote-user", "dev")
            .add("X-Remote-Group", "a")
            .add("X-Remote-Group", "b")
            .add("X-Remote-Extra-Acme.com%2Fteam", "c");

    @AutoClose
    private final MockApiServer server = new MockApiServer();

    @Test
    void headersCountOnlyUnderTheFrontProxysCertificate() {
        assertThat(caller(proxyAuthority, "CN=proxy"))
                .contains(new Caller("dev", "", List.of("a", "b"), Map.of("acme.com/team", List.of("c"))));
        assertThat(caller(proxyAuthority, "CN=other,O=proxy")).isEmpty();
        assertThat(caller(Credential.authority("CN=proxy-ca", now, Duration.ofDays(1)), "CN=proxy"))
                .isEmpty();
    }

    @Test
    void anAnswerIsRememberedAndNoAnswerAllowsNothing() {
        Access access = new Access(server.api(), () -> trust);
        Caller caller = caller(proxyAuthority, "CN=proxy").orElseThrow();
        assertThat(access.authorise(caller, LIST)).map(Access.Refusal::code).contains(503);

        server.answer(_ -> MockApiServer.json("{\"status\": {\"allowed\": true}}"));
        assertThat(access.authorise(caller, LIST)).isEmpty();
        assertThat(access.authorise(caller, LIST)).isEmpty();
        assertThat(server.calls()).hasSize(2);
        assertThat(server.calls().getLast().body().path("spec").toString())
                .contains("\"verb\":\"list\"", "\"resource\":\"jobs\"", "\"namespace\":\"shop\"", "acme.com/team");
    }

    private Optional<Caller> caller(Credential authority, String subject) {
        return Caller.of(
                trust,
                List.of(authority.issue(subject, List.of("localhost"), now).certificate()),
                headers);
    }
}
