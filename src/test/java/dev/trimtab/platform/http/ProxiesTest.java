package dev.trimtab.platform.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            https://api.example.com;      other.com;                  true
            https://api.example.com;      example.com;                false
            https://example.com;          .example.com;               true
            https://notexample.com;       example.com;                true
            https://prom.ops.svc:9090;    localhost, *.svc;           false
            https://prom.ops.svc:9090;    svc:443;                    true
            https://prom.ops.svc:9090;    SVC:9090;                   false
            https://10.96.0.1;            10.0.0.0/8;                 false
            https://11.96.0.1;            10.0.0.0/8,fd00::/8,a/b;    true
            https://[fd00::1]:6443;       fd00::/8;                   false
            https://api.example.com;      *;                          false
            https://127.0.0.1:6443;       other.com;                  false
            http://api.example.com;       other.com;                  false
            """)
    void noProxyMeansWhatItMeansToKubectl(URI target, String noProxy, boolean proxied) {
        assertThat(new Proxies(Map.of("https_proxy", "proxy:3128", "NO_PROXY", noProxy)).towards(target))
                .isEqualTo(proxied ? Optional.of(URI.create("http://proxy:3128")) : Optional.empty());
    }

    @Test
    void aProxyThatCannotBeUsedIsNamedAndNotQuoted() {
        assertThatThrownBy(() -> new Proxies(Map.of("HTTPS_PROXY", "https://me:hunter2@proxy"))
                        .towards(URI.create("https://api.example.com")))
                .hasMessageStartingWith("HTTPS_PROXY")
                .hasMessageNotContaining("hunter2");
    }
}
