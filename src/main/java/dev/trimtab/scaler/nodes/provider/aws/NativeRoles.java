package dev.trimtab.scaler.nodes.provider.aws;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import io.quarkus.runtime.annotations.RegisterForReflection;
import software.amazon.awssdk.core.internal.http.loader.DefaultSdkHttpClientBuilder;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.sts.internal.StsProfileCredentialsProviderFactory;
import software.amazon.awssdk.services.sts.internal.StsWebIdentityCredentialsProviderFactory;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * Lets the native executable assume a role. For that the SDK loads its STS module by name, and looks an HTTP client up
 * as a service, and the executable has neither unless it is told.
 */
@RegisterForReflection(
        targets = {StsProfileCredentialsProviderFactory.class, StsWebIdentityCredentialsProviderFactory.class},
        ignoreNested = true)
final class NativeRoles {
    private NativeRoles() {}

    @TargetClass(DefaultSdkHttpClientBuilder.class)
    static final class DefaultHttpClient {
        private DefaultHttpClient() {}

        @Substitute
        SdkHttpClient buildWithDefaults(AttributeMap defaults) {
            return UrlConnectionHttpClient.builder().buildWithDefaults(defaults);
        }
    }
}
