package dev.trimtab.platform.prometheus;

import dev.trimtab.core.model.BadInput;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Which server certificates are believed. */
public sealed interface Trust {
    Trust SYSTEM = new SystemAuthorities();
    Trust INSECURE = new Anyone();

    SSLContext context() throws GeneralSecurityException, IOException;

    /** The CAs of a PEM file alone. Throws {@link BadInput} that names the flag. */
    static Trust authorities(String flag, Path pem) {
        try (InputStream file = Files.newInputStream(pem)) {
            List<Certificate> found =
                    List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(file));
            if (found.isEmpty()) {
                throw new BadInput(flag + ": " + pem + " holds no certificate");
            }
            return new PrivateAuthorities(found);
        } catch (IOException | GeneralSecurityException e) {
            throw new BadInput(flag + ": cannot read PEM certificates from " + pem, e);
        }
    }

    record SystemAuthorities() implements Trust {
        @Override
        public SSLContext context() throws GeneralSecurityException {
            return SSLContext.getDefault();
        }
    }

    record PrivateAuthorities(List<Certificate> certificates) implements Trust {
        @Override
        public SSLContext context() throws GeneralSecurityException, IOException {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate certificate : certificates) {
                store.setCertificateEntry("ca-" + store.size(), certificate);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return contextOf(factory.getTrustManagers());
        }
    }

    /** Checks neither the chain nor the host name, for users who ask for that by flag. */
    final class Anyone extends X509ExtendedTrustManager implements Trust {
        @Override
        public SSLContext context() throws GeneralSecurityException {
            return contextOf(this);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }

    private static SSLContext contextOf(TrustManager... managers) throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, managers, null);
        return context;
    }
}
