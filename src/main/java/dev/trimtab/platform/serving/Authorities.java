package dev.trimtab.platform.serving;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The CAs in force, oldest first, and the rule for rotating them. A successor is made when a third of the newest one's
 * life is left. It signs only once it has been published for a sixth of a lifetime, and the old one stays published
 * until it expires, so no caller ever meets a certificate that it does not trust.
 */
record Authorities(List<Credential> all) {
    static final Authorities NONE = new Authorities(List.of());

    Authorities rotated(Instant now, Duration lifetime) {
        List<Credential> valid = all.stream()
                .filter(authority -> authority.expires().isAfter(now))
                .collect(Collectors.toCollection(ArrayList::new));
        if (valid.isEmpty()
                || !now.isBefore(valid.getLast()
                        .expires()
                        .minus(lifetimeOf(valid.getLast()).dividedBy(3)))) {
            valid.add(Credential.authority("CN=trimtab-ca-" + now.getEpochSecond(), now, lifetime));
        }
        return new Authorities(List.copyOf(valid));
    }

    Credential signer(Instant now) {
        Credential signer = all.getFirst();
        for (Credential successor : all) {
            // Half way between its own creation and the end of the one in use, also if it was made late.
            Instant takesOver = successor
                    .created()
                    .plus(Duration.between(successor.created(), signer.expires())
                            .dividedBy(2));
            signer = now.isBefore(takesOver) ? signer : successor;
        }
        return signer;
    }

    String bundle() {
        return all.stream().map(Credential::certificatePem).collect(Collectors.joining());
    }

    private static Duration lifetimeOf(Credential authority) {
        return Duration.between(authority.created(), authority.expires());
    }
}
