package dev.trimtab.cli.flags;

import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.BadInput;

/** Reads the addresses that flags name for listening. */
final class Addresses {
    private Addresses() {}

    /** Takes {@code PORT}, {@code :PORT} and {@code HOST:PORT}. */
    static HostAndPort listen(String flag, String text, String defaultHost) {
        HostAndPort given;
        try {
            given = HostAndPort.fromString(text.contains(":") ? text : ":" + text);
        } catch (IllegalArgumentException e) {
            throw new BadInput(flag + ": '" + text + "' is not a port or host:port", e);
        }
        return HostAndPort.fromParts(
                given.getHost().isEmpty() ? defaultHost : given.getHost(), port(flag, given.getPortOrDefault(0)));
    }

    /** Only a pod listens on every interface without being told to. */
    static String defaultHost() {
        return inPod() ? "0.0.0.0" : "127.0.0.1";
    }

    static boolean inPod() {
        return System.getenv("KUBERNETES_SERVICE_HOST") != null;
    }

    static int port(String flag, int port) {
        return (int) FlagChecks.between(flag, port, 1, 65_535);
    }
}
