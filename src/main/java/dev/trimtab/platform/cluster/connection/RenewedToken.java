package dev.trimtab.platform.cluster.connection;

import dev.trimtab.core.model.Failure;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A token that is fetched again when it is due. If that fails the old one stays, and the API server decides. */
final class RenewedToken implements OAuthTokenProvider {
    private static final Logger LOG = Logger.getLogger(RenewedToken.class);
    private static final Duration UNKNOWN_LIFETIME = Duration.ofMinutes(1);
    private static final Duration MARGIN = Duration.ofSeconds(10);

    /** The end is null where it is not known. */
    record Token(String value, @Nullable Instant expires) {
        @Override
        public String toString() {
            return "a token";
        }
    }

    private final Supplier<Token> source;
    private final InstantSource clock;
    private Token current;
    private Instant due;

    /** The source may throw {@link Failure}. */
    RenewedToken(Token first, Supplier<Token> source, InstantSource clock) {
        this.source = source;
        this.clock = clock;
        this.current = first;
        this.due = dueAfter(first);
    }

    /** The kubelet, and other writers of such files, replace the token before it ends. */
    static RenewedToken inFile(String setting, Path file, InstantSource clock) {
        Supplier<Token> source = () -> {
            try {
                return new Token(Files.readString(file).strip(), null);
            } catch (IOException e) {
                throw new Failure(setting + ": cannot read " + file, e);
            }
        };
        return new RenewedToken(source.get(), source, clock);
    }

    @Override
    public synchronized String getToken() {
        if (!clock.instant().isBefore(due)) {
            try {
                current = source.get();
                due = dueAfter(current);
            } catch (Failure e) {
                due = clock.instant().plus(MARGIN);
                LOG.warnf("Keeping the old token: %s", e.getMessage());
            }
        }
        return current.value();
    }

    private Instant dueAfter(Token token) {
        Instant expires = token.expires();
        return expires == null ? clock.instant().plus(UNKNOWN_LIFETIME) : expires.minus(MARGIN);
    }
}
