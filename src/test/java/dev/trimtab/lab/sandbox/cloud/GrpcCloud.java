package dev.trimtab.lab.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trimtab.platform.serving.Credential;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.CloudProviderGrpc;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.NettyServerBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** An externalgrpc server on loopback. */
public final class GrpcCloud implements AutoCloseable {
    private final Server server;
    private final Path config;

    private GrpcCloud(CloudProviderGrpc.AsyncService service, ServerCredentials credentials, Path directory, String tls)
            throws IOException {
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), credentials)
                .addService(CloudProviderGrpc.bindService(service))
                .build()
                .start();
        config = Files.writeString(
                directory.resolve("externalgrpc.yaml"), "address: 127.0.0.1:" + server.getPort() + "\n" + tls);
    }

    /** Serves only clients with a certificate of its own authority, which it writes to the directory. */
    public static GrpcCloud withMutualTls(CloudProviderGrpc.AsyncService service, Path directory) {
        Instant now = Instant.now();
        Credential authority = Credential.authority("CN=externalgrpc", now, Duration.ofDays(30));
        Credential own = authority.issue("CN=server", List.of("127.0.0.1"), now);
        Credential client = authority.issue("CN=trimtab", List.of(), now);
        try {
            ServerCredentials credentials = TlsServerCredentials.newBuilder()
                    .keyManager(stream(own.certificatePem()), stream(own.keyPem()))
                    .trustManager(stream(authority.certificatePem()))
                    .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                    .build();
            return new GrpcCloud(
                    service,
                    credentials,
                    directory,
                    "cert: %s\nkey: %s\ncacert: %s\n"
                            .formatted(
                                    Files.writeString(directory.resolve("grpc-client.crt"), client.certificatePem()),
                                    Files.writeString(directory.resolve("grpc-client.key"), client.keyPem()),
                                    Files.writeString(directory.resolve("grpc-ca.crt"), authority.certificatePem())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static GrpcCloud inPlainText(CloudProviderGrpc.AsyncService service, Path directory) {
        try {
            return new GrpcCloud(service, InsecureServerCredentials.create(), directory, "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The file for {@code --cloud-config}. */
    public Path config() {
        return config;
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private static InputStream stream(String pem) {
        return new ByteArrayInputStream(pem.getBytes(UTF_8));
    }
}
