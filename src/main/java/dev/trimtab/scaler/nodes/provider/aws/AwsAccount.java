package dev.trimtab.scaler.nodes.provider.aws;

import dev.trimtab.core.model.BadInput;
import java.net.URI;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;

/**
 * Where AWS is, and who we are there.
 *
 * @param endpoint in place of the SDK's own choice, for every service that it has a client for
 * @param priceList the address of the Price List API
 */
public record AwsAccount(
        Region region,
        AwsCredentialsProvider credentials,
        @Nullable URI endpoint,
        URI priceList) {

    /** By the SDK's default chains. Throws {@link BadInput} if there is no region. */
    public static AwsAccount usual(Map<String, String> environment) {
        Region region;
        try {
            region = new DefaultAwsRegionProviderChain().getRegion();
        } catch (SdkException e) {
            throw new BadInput("--cloud-provider=aws: the region is unknown; set the variable AWS_REGION", e);
        }
        URI priceList = Stream.of("AWS_ENDPOINT_URL_PRICING", "AWS_ENDPOINT_URL")
                .filter(name -> !environment.getOrDefault(name, "").isBlank())
                .findFirst()
                .map(name -> address(name, environment.getOrDefault(name, "")))
                .orElseGet(() -> URI.create("https://api.pricing." + priceListRegion(region)
                        + (inChina(region) ? ".amazonaws.com.cn" : ".amazonaws.com")));
        return new AwsAccount(region, DefaultCredentialsProvider.builder().build(), null, priceList);
    }

    /** Prices are served from a few regions only, for all the others. */
    static String priceListRegion(Region region) {
        return inChina(region) ? "cn-northwest-1" : "us-east-1";
    }

    private static boolean inChina(Region region) {
        return region.id().startsWith("cn-");
    }

    private static URI address(String variable, String text) {
        if (!text.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
            throw new BadInput(variable + " is not an http or https address");
        }
        return URI.create(text);
    }
}
