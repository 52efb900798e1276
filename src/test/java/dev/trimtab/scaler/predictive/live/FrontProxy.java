package dev.trimtab.scaler.predictive.live;

import dev.trimtab.platform.serving.Credential;
import dev.trimtab.testing.TestCluster;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.PemKeyCertOptions;
import java.util.concurrent.TimeUnit;

/** Calls a replica's HTTPS port as the API server's front proxy does. */
final class FrontProxy {
    private FrontProxy() {}

    /** Without a certificate if that is null. */
    static int status(TestCluster cluster, int port, Credential certificate, String user, String path) {
        HttpClientOptions options =
                new HttpClientOptions().setSsl(true).setTrustAll(true).setVerifyHost(false);
        if (certificate != null) {
            options.setKeyCertOptions(new PemKeyCertOptions()
                    .setCertValue(Buffer.buffer(certificate.certificatePem()))
                    .setKeyValue(Buffer.buffer(certificate.keyPem())));
        }
        HttpClient client = cluster.sandbox().vertx().createHttpClient(options);
        try {
            return client.request(HttpMethod.GET, port, "127.0.0.1", path)
                    .compose(request -> request.putHeader("X-Remote-User", user).send())
                    .map(HttpClientResponse::statusCode)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .orTimeout(1, TimeUnit.MINUTES)
                    .join();
        } finally {
            var _ = client.close();
        }
    }
}
