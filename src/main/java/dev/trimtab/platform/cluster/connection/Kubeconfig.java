package dev.trimtab.platform.cluster.connection;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Spelling;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Release;
import dev.trimtab.platform.http.Proxies;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cluster by kubectl's rules: the flag's file, else those of {@code KUBECONFIG}, else {@code ~/.kube/config},
 * else the pod's own account. The client reads the files, and this class adds the fields that it ignores or misreads.
 * No address is ever guessed, and no error quotes a file.
 *
 * @param flag the flag that names the file, for messages
 * @param context null for the current one
 */
public record Kubeconfig(
        String flag, @Nullable Path file, @Nullable String context, Map<String, String> environment) {
    private static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
    private static final String POD_HOST = "KUBERNETES_SERVICE_HOST";

    private record Loaded(Path file, io.fabric8.kubernetes.api.model.Config content) {}

    /** Relative paths in an entry start at the folder of the file that holds it. */
    private record Entry<T>(T value, Path folder) {}

    /** Throws {@link BadInput}, or {@link Failure} if the credentials cannot be had. */
    public Connection connect() {
        List<Path> paths = paths();
        List<Loaded> files =
                paths.stream().filter(Files::isRegularFile).map(this::load).toList();
        Optional<String> chosen = Stream.concat(
                        Stream.of(context),
                        files.stream().map(loaded -> loaded.content().getCurrentContext()))
                .filter(name -> !Strings.isNullOrEmpty(name))
                .findFirst();
        if (chosen.isPresent()) {
            return connect(files, chosen.get());
        }
        if (file == null && environment.containsKey(POD_HOST)) {
            return ofThisPod(environment);
        }
        throw new BadInput("no cluster to talk to: " + Joiner.on(", ").join(paths) + " names no current context; give "
                + flag + " or --context, or set KUBECONFIG");
    }

    /** The cluster that this process runs in. Throws {@link BadInput} outside a pod. */
    public static Connection ofThisPod(Map<String, String> environment) {
        String host = environment.get(POD_HOST);
        if (host == null || !Files.isReadable(ACCOUNT.resolve("token"))) {
            throw new BadInput(
                    "no cluster to talk to: there is no kubeconfig, and no service account's token in " + ACCOUNT);
        }
        Config config = Config.empty();
        config.setMasterUrl("https://" + HostAndPort.fromParts(host, podPort(environment)) + "/");
        config.setCaCertFile(ACCOUNT.resolve("ca.crt").toString());
        config.setOauthTokenProvider(
                RenewedToken.inFile("the service account", ACCOUNT.resolve("token"), InstantSource.system()));
        try {
            config.setNamespace(Files.readString(ACCOUNT.resolve("namespace")).strip());
        } catch (IOException e) {
            throw new Failure("cannot read " + ACCOUNT.resolve("namespace"), e);
        }
        return finished(config, new Proxies(environment).towards(URI.create(config.getMasterUrl())), "", true);
    }

    @Override
    public String toString() {
        return flag + "=" + file;
    }

    private Connection connect(List<Loaded> files, String name) {
        NamedContext named = find(
                        files,
                        io.fabric8.kubernetes.api.model.Config::getContexts,
                        each -> name.equals(each.getName()) && each.getContext() != null)
                .orElseThrow(() -> unknownContext(files, name))
                .value();
        Cluster cluster = find(
                        files,
                        io.fabric8.kubernetes.api.model.Config::getClusters,
                        each -> Objects.equals(
                                each.getName(), named.getContext().getCluster()))
                .map(entry -> entry.value().getCluster())
                .orElseGet(Cluster::new);
        URI server = server(name, cluster);
        Entry<AuthInfo> user = find(
                        files,
                        io.fabric8.kubernetes.api.model.Config::getUsers,
                        each -> Objects.equals(
                                        each.getName(), named.getContext().getUser())
                                && each.getUser() != null)
                .map(entry -> new Entry<>(entry.value().getUser(), entry.folder()))
                .orElseGet(() -> new Entry<>(new AuthInfo(), Path.of("")));
        Optional<ExecPlugin> plugin =
                Optional.ofNullable(user.value().getExec()).map(exec -> new ExecPlugin(exec, cluster, user.folder()));
        // The client would run it while it merges.
        user.value().setExec(null);

        Config config = Config.empty();
        KubeConfigUtils.merge(
                config,
                name,
                files.stream().map(Loaded::content).toArray(io.fabric8.kubernetes.api.model.Config[]::new));
        config.setMasterUrl(server.toString().replaceFirst("/*$", "/"));
        authenticate(config, user, plugin);
        Optional<URI> proxy = Strings.isNullOrEmpty(cluster.getProxyUrl())
                ? new Proxies(environment).towards(server)
                : Optional.of(Proxies.parse(flag + ": proxy-url", cluster.getProxyUrl()));
        return finished(config, proxy, Strings.nullToEmpty(cluster.getTlsServerName()), isThisPodsCluster(server));
    }

    private void authenticate(Config config, Entry<AuthInfo> entry, Optional<ExecPlugin> plugin) {
        AuthInfo user = entry.value();
        if (!Strings.isNullOrEmpty(user.getTokenFile())) {
            config.setOauthTokenProvider(RenewedToken.inFile(
                    flag + ": tokenFile", entry.folder().resolve(user.getTokenFile()), InstantSource.system()));
        } else if (Strings.isNullOrEmpty(user.getToken())) {
            plugin.ifPresent(it -> it.authenticate(config, InstantSource.system()));
        }
        if (!Strings.isNullOrEmpty(user.getAs())) {
            config.setImpersonateUsername(user.getAs());
            config.setImpersonateGroups(user.getAsGroups().toArray(String[]::new));
        }
    }

    private static Connection finished(Config config, Optional<URI> proxy, String tlsServerName, boolean inCluster) {
        String address = proxy.map(URI::toString).orElse(null);
        config.setHttpProxy(address);
        config.setHttpsProxy(address);
        // The API server takes the name before the slash as the manager of the fields that we write.
        config.setUserAgent(ApiServer.FIELD_MANAGER + "/" + Release.version());
        return new Connection(config, tlsServerName, inCluster);
    }

    private URI server(String name, Cluster cluster) {
        String address = Strings.nullToEmpty(cluster.getServer());
        try {
            URI server = new URI(address.contains("://") ? address : "https://" + address);
            if (server.getHost() != null) {
                return server;
            }
        } catch (URISyntaxException _) {
            // Reported below.
        }
        throw new BadInput(flag + ": context " + name + " names no cluster whose server is an address");
    }

    private boolean isThisPodsCluster(URI server) {
        String host = HostAndPort.fromString(server.getHost()).getHost();
        return environment.containsKey(POD_HOST)
                && (host.matches("kubernetes\\.default(\\.svc(\\..*)?)?")
                        || (host.equals(environment.get(POD_HOST))
                                && (server.getPort() < 0 ? 443 : server.getPort()) == podPort(environment)));
    }

    private static int podPort(Map<String, String> environment) {
        return Integer.parseInt(environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"));
    }

    private List<Path> paths() {
        if (file != null) {
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new BadInput(flag + ": cannot read " + file);
            }
            return List.of(file);
        }
        String listed = environment.getOrDefault("KUBECONFIG", "");
        return listed.isEmpty()
                ? List.of(Path.of(environment.getOrDefault("HOME", "/"), ".kube", "config"))
                : Splitter.on(File.pathSeparatorChar)
                        .omitEmptyStrings()
                        .splitToStream(listed)
                        .map(Path::of)
                        .toList();
    }

    private Loaded load(Path path) {
        try {
            return new Loaded(
                    path,
                    path.toFile().length() == 0
                            ? new io.fabric8.kubernetes.api.model.Config()
                            : KubeConfigUtils.parseConfig(path.toFile()));
        } catch (RuntimeException e) {
            throw new BadInput(flag + ": " + path + " is not a valid kubeconfig ("
                    + Throwables.getRootCause(e).getClass().getSimpleName() + ")");
        }
    }

    private BadInput unknownContext(List<Loaded> files, String name) {
        List<String> known = entries(files, io.fabric8.kubernetes.api.model.Config::getContexts)
                .map(entry -> String.valueOf(entry.value().getName()))
                .toList();
        return new BadInput((context == null ? flag : "--context") + ": the kubeconfig has no context " + name
                + Spelling.suggestion(name, known));
    }

    /** The first file that has an entry wins. */
    private static <T> Optional<Entry<T>> find(
            List<Loaded> files,
            Function<io.fabric8.kubernetes.api.model.Config, @Nullable List<T>> section,
            Predicate<T> wanted) {
        return entries(files, section)
                .filter(entry -> wanted.test(entry.value()))
                .findFirst();
    }

    private static <T> Stream<Entry<T>> entries(
            List<Loaded> files, Function<io.fabric8.kubernetes.api.model.Config, @Nullable List<T>> section) {
        return files.stream()
                .flatMap(loaded -> Objects.requireNonNullElse(section.apply(loaded.content()), List.<T>of()).stream()
                        .map(value -> new Entry<>(
                                value, loaded.file().toAbsolutePath().resolveSibling(""))));
    }
}
