package dev.trimtab.platform.serving;

import com.google.common.net.InetAddresses;
import dev.trimtab.core.model.Failure;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** A certificate with its P-256 key: an authority's, or one that an authority has issued. */
public record Credential(X509Certificate certificate, PrivateKey key) {
    /** Certificates start this much before they are made, for callers whose clock is behind. */
    static final Duration BACKDATED = Duration.ofHours(1);

    private static final String SIGNATURE = "SHA256withECDSA";

    /** A new authority. The subject is a distinguished name such as {@code CN=trimtab}. */
    public static Credential authority(String subject, Instant now, Duration lifetime) {
        return sign(subject, null, List.of(), now, now.plus(lifetime));
    }

    /** A certificate for a server under these names or addresses, and for a client. It ends with this authority. */
    public Credential issue(String subject, List<String> hosts, Instant now) {
        return sign(subject, this, hosts, now, expires());
    }

    /** Whether the key is the certificate's. */
    boolean matches() {
        try {
            Signature signature = Signature.getInstance(SIGNATURE);
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(certificate.getPublicKey());
            return signature.verify(signed);
        } catch (GeneralSecurityException _) {
            return false;
        }
    }

    public Instant created() {
        return certificate.getNotBefore().toInstant().plus(BACKDATED);
    }

    public Instant expires() {
        return certificate.getNotAfter().toInstant();
    }

    public String certificatePem() {
        return Pem.of(certificate);
    }

    public String keyPem() {
        return Pem.of(key);
    }

    /** Leaves out the key. */
    @Override
    public String toString() {
        return certificate.getSubjectX500Principal().getName();
    }

    private static Credential sign(
            String subject, @Nullable Credential issuer, List<String> hosts, Instant now, Instant end) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair keys = generator.generateKeyPair();
            X500Principal name = new X500Principal(subject);
            X509v3CertificateBuilder builder = new JcaX509v3CertificateBuilder(
                            issuer == null ? name : issuer.certificate.getSubjectX500Principal(),
                            new BigInteger(127, new SecureRandom()),
                            Date.from(now.minus(BACKDATED)),
                            Date.from(end),
                            name,
                            keys.getPublic())
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(issuer == null))
                    .addExtension(
                            Extension.keyUsage,
                            true,
                            new KeyUsage(issuer == null ? KeyUsage.keyCertSign : KeyUsage.digitalSignature));
            if (issuer != null) {
                builder.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(new KeyPurposeId[] {
                    KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth
                }));
            }
            if (!hosts.isEmpty()) {
                builder.addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(hosts.stream()
                                .map(host -> new GeneralName(
                                        InetAddresses.isInetAddress(host) ? GeneralName.iPAddress : GeneralName.dNSName,
                                        host))
                                .toArray(GeneralName[]::new)));
            }
            var signer = new JcaContentSignerBuilder(SIGNATURE).build(issuer == null ? keys.getPrivate() : issuer.key);
            return new Credential(
                    new JcaX509CertificateConverter().getCertificate(builder.build(signer)), keys.getPrivate());
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new Failure("cannot issue a certificate for " + subject + ": " + e.getMessage(), e);
        }
    }
}
