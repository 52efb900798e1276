package dev.trimtab.scaler.nodes.provider.aws;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.checksums.SdkChecksum;
import software.amazon.awssdk.checksums.spi.ChecksumAlgorithm;
import software.amazon.awssdk.http.auth.aws.crt.internal.signer.DefaultAwsCrtV4aHttpSigner;
import software.amazon.awssdk.http.auth.aws.internal.signer.util.OptionalDependencyLoaderUtil;

/**
 * Takes the SDK's uses of AWS's optional C library out of the native executable, which must link all that it can reach.
 * They serve signatures for several regions and S3's checksums, and none of our calls has those.
 */
@SuppressWarnings("DoNotCallSuggester") // Only the SDK calls these.
final class WithoutCrt {
    private WithoutCrt() {}

    static UnsupportedOperationException absent() {
        return new UnsupportedOperationException("the AWS Common Runtime is not part of Trimtab");
    }

    @TargetClass(OptionalDependencyLoaderUtil.class)
    static final class Signer {
        private Signer() {}

        @Substitute
        static DefaultAwsCrtV4aHttpSigner getDefaultAwsCrtV4aHttpSigner() {
            throw absent();
        }
    }

    @TargetClass(className = "software.amazon.awssdk.checksums.internal.ChecksumProvider")
    static final class Checksums {
        private Checksums() {}

        @Substitute
        static @Nullable SdkChecksum createCrtCrc32C() {
            return null;
        }

        @Substitute
        static SdkChecksum crc64NvmeCrtImplementation() {
            throw absent();
        }

        @Substitute
        static SdkChecksum crtXxHash(ChecksumAlgorithm algorithm) {
            throw absent();
        }
    }
}
