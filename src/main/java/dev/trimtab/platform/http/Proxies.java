package dev.trimtab.platform.http;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.trimtab.core.model.BadInput;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, read as kubectl and other Go programs read them. */
public record Proxies(Map<String, String> environment) {
    public static Proxies ofThisProcess() {
        return new Proxies(System.getenv());
    }

    /** Empty for a direct connection. Throws {@link BadInput} that names the variable. */
    public Optional<URI> towards(URI target) {
        String name = "https".equals(target.getScheme()) ? "HTTPS_PROXY" : "HTTP_PROXY";
        String proxy = variable(name);
        return proxy.isEmpty() || exempt(target) ? Optional.empty() : Optional.of(parse(name, proxy));
    }

    /** An address with its port filled in. The error does not quote it, since it may hold a password. */
    public static URI parse(String setting, String text) {
        try {
            URI uri = new URI(text.contains("://") ? text : "http://" + text);
            if (uri.getHost() != null && Set.of("http", "socks5").contains(uri.getScheme())) {
                int usualPort = uri.getScheme().equals("http") ? 80 : 1080;
                return uri.getPort() > 0
                        ? uri
                        : new URI(uri.getScheme() + "://" + uri.getRawAuthority() + ":" + usualPort);
            }
        } catch (URISyntaxException _) {
            // Reported below.
        }
        throw new BadInput(
                setting + " must be an address such as http://proxy:3128; a proxy behind TLS is not supported");
    }

    @Override
    public String toString() {
        return "the environment's proxies";
    }

    private boolean exempt(URI target) {
        String host = HostAndPort.fromString(Strings.nullToEmpty(target.getHost()))
                .getHost()
                .toLowerCase(Locale.ROOT);
        int port = target.getPort() > 0 ? target.getPort() : "https".equals(target.getScheme()) ? 443 : 80;
        return host.equals("localhost")
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress())
                || Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToStream(variable("NO_PROXY").toLowerCase(Locale.ROOT))
                        .anyMatch(entry -> covers(entry, host, port));
    }

    /** As in Go, an entry that cannot be read covers nothing. */
    private static boolean covers(String entry, String host, int port) {
        try {
            if (entry.contains("/")) {
                return InetAddresses.isInetAddress(host) && inRange(entry, InetAddresses.forString(host));
            }
            HostAndPort given = HostAndPort.fromString(entry);
            String name = given.getHost().replaceFirst("^\\*\\.", ".");
            return given.getPortOrDefault(port) == port
                    && (name.equals("*")
                            || name.equals(host)
                            || host.endsWith(name.startsWith(".") ? name : "." + name));
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    private static boolean inRange(String range, InetAddress address) {
        String[] parts = range.split("/", 2);
        return new IpSubnetFilterRule(
                        InetAddresses.forString(parts[0]), Integer.parseInt(parts[1]), IpFilterRuleType.ACCEPT)
                .matches(new InetSocketAddress(address, 0));
    }

    private String variable(String name) {
        String upper = environment.getOrDefault(name, "");
        return (upper.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : upper).strip();
    }
}
