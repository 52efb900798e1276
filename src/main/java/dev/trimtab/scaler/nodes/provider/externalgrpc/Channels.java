package dev.trimtab.scaler.nodes.provider.externalgrpc;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.prometheus.Trust;
import dev.trimtab.scaler.nodes.provider.ConfigFiles;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.NettyChannelBuilder;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens the connection to the server. */
final class Channels {
    /** A group of 5,000 instances with long ids takes about 1 MiB. */
    static final int LARGEST_REPLY_MIB = 4;

    private Channels() {}

    static ManagedChannel open(GrpcConfig config) {
        return NettyChannelBuilder.forAddress(
                        config.address().getHost(), config.address().getPort(), credentials(config.tls()))
                .disableRetry()
                .disableServiceConfigLookUp()
                .directExecutor()
                .maxInboundMessageSize(LARGEST_REPLY_MIB << 20)
                .build();
    }

    /** Vert.x reads the keys, because gRPC's own reader does not take the PKCS #1 that cert-manager issues. */
    static ChannelCredentials credentials(GrpcConfig.@Nullable Tls tls) {
        if (tls == null) {
            return InsecureChannelCredentials.create();
        }
        PemKeyCertOptions identity = new PemKeyCertOptions()
                .setCertValue(pem("cert", tls.certificate()))
                .setKeyValue(pem("key", tls.key()));
        // gRPC would complain of a bad file only once it connects.
        Trust.authorities("--cloud-config: cacert", tls.authority());
        try {
            return TlsChannelCredentials.newBuilder()
                    .keyManager(identity.getKeyManagerFactory(null).getKeyManagers())
                    .trustManager(tls.authority().toFile())
                    .build();
        } catch (Exception _) {
            throw new BadInput("--cloud-config: cert and key are not a PEM certificate and its key");
        }
    }

    private static Buffer pem(String key, Path file) {
        return Buffer.buffer(ConfigFiles.read("--cloud-config: " + key, file));
    }
}
