package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * The SDK's clients. Each call has a deadline.
 *
 * @param changes never repeats a call: a second termination of one instance would lower the target twice
 */
record AwsClients(
        SdkHttpClient http, AutoScalingClient autoScaling, AutoScalingClient changes, Ec2Client ec2, EksClient eks)
        implements AutoCloseable {
    private static final Duration EACH_ATTEMPT = Duration.ofSeconds(10);
    private static final Duration EACH_CALL = Duration.ofSeconds(30);
    private static final int READ_ATTEMPTS = 5;
    private static final int LONGEST_MESSAGE = 300;

    static AwsClients of(AwsAccount account) {
        SdkHttpClient http = UrlConnectionHttpClient.builder()
                .connectionTimeout(EACH_ATTEMPT)
                .socketTimeout(EACH_ATTEMPT)
                .build();
        Supplier<RetryStrategy> patient = () -> AwsRetryStrategy.standardRetryStrategy().toBuilder()
                .maxAttempts(READ_ATTEMPTS)
                .build();
        return new AwsClients(
                http,
                build(AutoScalingClient.builder(), account, http, patient.get()),
                build(AutoScalingClient.builder(), account, http, AwsRetryStrategy.doNotRetry()),
                build(Ec2Client.builder(), account, http, patient.get()),
                build(EksClient.builder(), account, http, patient.get()));
    }

    private static <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(
            B builder, AwsAccount account, SdkHttpClient http, RetryStrategy retries) {
        Optional.ofNullable(account.endpoint()).ifPresent(builder::endpointOverride);
        return builder.region(account.region())
                .credentialsProvider(account.credentials())
                .httpClient(http)
                .overrideConfiguration(
                        settings -> settings.apiCallTimeout(EACH_CALL).retryStrategy(retries))
                .build();
    }

    /** One line. AWS's own names the right that is missing. */
    static String describe(SdkException failure) {
        return line(
                failure instanceof AwsServiceException answer && answer.awsErrorDetails() != null
                        ? "AWS answered "
                                + Objects.toString(
                                        answer.awsErrorDetails().errorCode(), "with status " + answer.statusCode())
                                + ": "
                                + Objects.toString(answer.awsErrorDetails().errorMessage(), "no reason given")
                        : "AWS did not answer: " + failure.rawMessage());
    }

    static String line(String text) {
        return Ascii.truncate(text.replaceAll("\\p{Cntrl}", " "), LONGEST_MESSAGE, "...");
    }

    @Override
    public void close() {
        Stream.of(autoScaling, changes, ec2, eks, http).forEach(SdkAutoCloseable::close);
    }
}
