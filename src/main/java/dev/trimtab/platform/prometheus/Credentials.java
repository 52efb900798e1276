package dev.trimtab.platform.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;

/** How a caller proves itself. No form of it prints its secret. */
public sealed interface Credentials {
    Credentials NONE = new None();

    /** The value of the {@code Authorization} header, if there is one. */
    Optional<String> authorization();

    record None() implements Credentials {
        @Override
        public Optional<String> authorization() {
            return Optional.empty();
        }
    }

    record Bearer(String token) implements Credentials {
        @Override
        public Optional<String> authorization() {
            return Optional.of("Bearer " + token.strip());
        }

        @Override
        public String toString() {
            return "a bearer token";
        }
    }

    /** Read for each request, since the kubelet rotates projected tokens. */
    record TokenFile(Path file) implements Credentials {
        @Override
        public Optional<String> authorization() {
            try {
                return new Bearer(Files.readString(file)).authorization();
            } catch (IOException e) {
                throw new QueryFailure("cannot read the token file " + file);
            }
        }
    }

    record Basic(String username, String password) implements Credentials {
        @Override
        public Optional<String> authorization() {
            return Optional.of(
                    "Basic " + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8)));
        }

        @Override
        public String toString() {
            return "the password of " + username;
        }
    }
}
