package dev.trimtab.cli.flags;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.prometheus.BoundedHttp;
import dev.trimtab.platform.prometheus.Credentials;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.platform.prometheus.Trust;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Option;

/** The one Prometheus, which several scalers read. Names are VPA's where it has them. */
@RegisterForReflection
@Command
public final class PrometheusFlags {
    @Option(
            names = {"--prometheus-url", "--prometheus-address"},
            paramLabel = "URL",
            description = "Where metric history is read, and where scalers' queries go.")
    String address = "";

    @Option(
            names = "--prometheus-bearer-token",
            paramLabel = "TOKEN",
            showDefaultValue = Help.Visibility.NEVER,
            description = "Bearer token for Prometheus.")
    String token = "";

    @Option(
            names = "--prometheus-bearer-token-file",
            paramLabel = "FILE",
            description = "File with that token, read for each request.")
    String tokenFile = "";

    @Option(names = "--username", paramLabel = "NAME", description = "User for basic authentication to Prometheus.")
    String username = "";

    @Option(
            names = "--password",
            paramLabel = "TEXT",
            showDefaultValue = Help.Visibility.NEVER,
            description = "That user's password.")
    String password = "";

    @Option(
            names = "--prometheus-header",
            paramLabel = "NAME=VALUE",
            showDefaultValue = Help.Visibility.NEVER,
            description = "A header for each request, such as X-Scope-OrgID=team. Repeatable.")
    List<String> headers = new ArrayList<>();

    @Option(
            names = "--prometheus-ca-file",
            paramLabel = "FILE",
            description = "PEM file of the CAs to trust for Prometheus, in place of the system's.")
    String caFile = "";

    @Option(names = "--prometheus-insecure", description = "Do not check Prometheus's certificate.")
    boolean insecure;

    @Option(
            names = "--prometheus-query-timeout",
            paramLabel = "DURATION",
            defaultValue = "5m",
            description = "The longest wait for one query of history.")
    Duration timeout = Duration.ofMinutes(5);

    /** Empty without an address. Throws {@link BadInput}. */
    public Optional<Prometheus.Config> config() {
        return address.isEmpty()
                ? Optional.empty()
                : Optional.of(new Prometheus.Config(
                        BoundedHttp.address("--prometheus-url", address),
                        credentials(),
                        trust(),
                        FlagChecks.atLeast("--prometheus-query-timeout", timeout, Duration.ofSeconds(1)),
                        headers()));
    }

    /** The errors quote nothing, since a header may hold a secret. */
    private Map<String, String> headers() {
        Map<String, String> parsed = new HashMap<>();
        for (String header : headers) {
            String[] parts = header.split("\\s*[=:]\\s*", 2);
            if (parts.length < 2 || !BoundedHttp.allowsHeader(parts[0], parts[1])) {
                throw new BadInput("--prometheus-header must be NAME=VALUE, and a header that a client may set");
            }
            parsed.put(parts[0], parts[1]);
        }
        return Map.copyOf(parsed);
    }

    private Credentials credentials() {
        if (Stream.of(token, tokenFile, username)
                        .filter(given -> !given.isEmpty())
                        .count()
                > 1) {
            throw new BadInput("give one of --prometheus-bearer-token, --prometheus-bearer-token-file and --username");
        }
        if (!tokenFile.isEmpty()) {
            if (!Files.isReadable(Path.of(tokenFile))) {
                throw new BadInput("--prometheus-bearer-token-file: cannot read " + tokenFile);
            }
            return new Credentials.TokenFile(Path.of(tokenFile));
        }
        if (!token.isEmpty()) {
            return new Credentials.Bearer(token);
        }
        return username.isEmpty() ? Credentials.NONE : new Credentials.Basic(username, password);
    }

    private Trust trust() {
        if (insecure && !caFile.isEmpty()) {
            throw new BadInput("give --prometheus-ca-file or --prometheus-insecure, not both");
        }
        if (insecure) {
            return Trust.INSECURE;
        }
        return caFile.isEmpty() ? Trust.SYSTEM : Trust.authorities("--prometheus-ca-file", Path.of(caFile));
    }
}
