package dev.trimtab.platform.serving;

import dev.trimtab.core.model.Failure;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A server's certificate and the CAs of its callers, which each handshake reads afresh. Vert.x can swap them too, with
 * {@code updateSSLOptions}, but it drops every connection that arrives meanwhile.
 */
final class LiveTls {
    /** The previous credential stays, since a handshake asks for alias, key and certificate one after the other. */
    private record State(Credential own, Credential previous, X509TrustManager callers) {}

    private volatile State state;

    LiveTls(Credential own, List<X509Certificate> trusted) {
        state = new State(own, own, trusting(trusted));
    }

    void replace(Credential own, List<X509Certificate> trusted) {
        state = new State(own, state.own(), trusting(trusted));
    }

    /** A caller may show a certificate, and one that it shows must be trusted. */
    HttpServerOptions options() {
        return new HttpServerOptions()
                .setSsl(true)
                // Otherwise each request and each answer allocates a buffer for a whole TLS record.
                .setSslEngineOptions(new JdkSSLEngineOptions().setPooledHeapBuffers(true))
                .setClientAuth(ClientAuth.REQUEST)
                .setKeyCertOptions(KeyCertOptions.wrap(new Keys()))
                .setTrustOptions(TrustOptions.wrap(new Callers()));
    }

    private static X509TrustManager trusting(List<X509Certificate> authorities) {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry("ca-" + store.size(), authority);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new Failure("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    private final class Keys extends X509ExtendedKeyManager {
        @Override
        public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
            Credential own = state.own();
            return own.certificate().getPublicKey().getAlgorithm().equals(keyType) ? alias(own) : null;
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return new X509Certificate[] {named(alias).certificate()};
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return named(alias).key();
        }

        @Override
        public String[] getServerAliases(String keyType, Principal[] issuers) {
            return new String[] {alias(state.own())};
        }

        @Override
        public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
            return null;
        }

        @Override
        public String[] getClientAliases(String keyType, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            return null;
        }

        private Credential named(String alias) {
            State current = state;
            return alias(current.own()).equals(alias) ? current.own() : current.previous();
        }

        private static String alias(Credential credential) {
            return credential.certificate().getSerialNumber().toString();
        }
    }

    private final class Callers implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            state.callers().checkClientTrusted(chain, authType);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException("this side is the server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return state.callers().getAcceptedIssuers();
        }
    }
}
