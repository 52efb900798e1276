package dev.trimtab.platform.serving;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AuthoritiesTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Duration LIFETIME = Duration.ofDays(360);

    @Test
    void aSignerIsAlwaysValidAndWasPublishedLongBeforeItsUse() {
        List<Authorities> days = new ArrayList<>();
        Authorities authorities = Authorities.NONE;
        Set<Credential> signers = new HashSet<>();
        for (int day = 0; day < 1000; day++) {
            Instant now = START.plus(Duration.ofDays(day));
            authorities = authorities.rotated(now, LIFETIME);
            days.add(authorities);
            Credential signer = authorities.signer(now);
            signers.add(signer);
            assertThat(signer.expires()).isAfter(now.plus(Duration.ofDays(30)));
            assertThat(days.get(Math.max(0, day - 30)).all()).contains(signer);
            assertThat(authorities.all()).hasSizeLessThanOrEqualTo(2);
        }
        assertThat(signers).hasSize(4);
    }

    @Test
    void afterALongOutageAFreshAuthoritySignsAtOnce() {
        Instant later = START.plus(LIFETIME.multipliedBy(2));
        assertThat(Authorities.NONE
                        .rotated(START, LIFETIME)
                        .rotated(later, LIFETIME)
                        .signer(later)
                        .created())
                .isEqualTo(later);
    }

    @Test
    void pemTextKeepsACredentialAndNeverShowsItsKey() throws Exception {
        Credential authority = Credential.authority("CN=test", START, LIFETIME);
        Credential read =
                new Credential(Pem.certificates(authority.certificatePem()).getFirst(), Pem.key(authority.keyPem()));
        read.issue("CN=server", List.of("localhost", "127.0.0.1"), START)
                .certificate()
                .verify(authority.certificate().getPublicKey());
        assertThat(read).isEqualTo(authority).hasToString("CN=test");
    }
}
