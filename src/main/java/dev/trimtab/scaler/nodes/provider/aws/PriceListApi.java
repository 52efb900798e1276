package dev.trimtab.scaler.nodes.provider.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.google.common.collect.ImmutableMap;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.decode.Json;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;

/** On-demand prices. It is a single call, which the SDK signs and sends. */
record PriceListApi(AwsAccount account, SdkHttpClient http) {
    private static final int LARGEST_REPLY_MIB = 4;

    @RegisterForReflection
    @JsonNaming(PropertyNamingStrategies.UpperCamelCaseStrategy.class)
    record Match(String type, String field, String value) {}

    @RegisterForReflection
    @JsonNaming(PropertyNamingStrategies.UpperCamelCaseStrategy.class)
    record GetProducts(String serviceCode, List<Match> filters) {}

    /** For an hour of Linux on shared hardware. Throws {@link Failure}. */
    double of(String instanceType) {
        List<Match> filters = ImmutableMap.of(
                        "instanceType",
                        instanceType,
                        "regionCode",
                        account.region().id(),
                        "operatingSystem",
                        "Linux",
                        "tenancy",
                        "Shared",
                        "preInstalledSw",
                        "NA",
                        "capacitystatus",
                        "Used",
                        "marketoption",
                        "OnDemand")
                .entrySet()
                .stream()
                .map(field -> new Match("TERM_MATCH", field.getKey(), field.getValue()))
                .toList();
        return send(new GetProducts("AmazonEC2", filters))
                .path("PriceList")
                .valueStream()
                .flatMap(product ->
                        Json.parse(product.asText()).at("/terms/OnDemand").findValues("pricePerUnit").stream())
                .flatMap(JsonNode::valueStream)
                .mapToDouble(JsonNode::asDouble)
                .filter(Price::plausible)
                .max()
                .orElseThrow(() -> new Failure("AWS lists none for " + instanceType));
    }

    private JsonNode send(GetProducts query) {
        byte[] body = Json.tree(query).toString().getBytes(UTF_8);
        SignedRequest signed = AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(account.credentials().resolveCredentials())
                        .request(SdkHttpRequest.builder()
                                .method(SdkHttpMethod.POST)
                                .uri(account.priceList())
                                .putHeader("Content-Type", "application/x-amz-json-1.1")
                                .putHeader("Content-Length", Integer.toString(body.length))
                                .putHeader("X-Amz-Target", "AWSPriceListService.GetProducts")
                                .build())
                        .payload(ContentStreamProvider.fromByteArray(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "pricing")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, AwsAccount.priceListRegion(account.region())));
        try {
            HttpExecuteResponse reply = http.prepareRequest(HttpExecuteRequest.builder()
                            .request(signed.request())
                            .contentStreamProvider(signed.payload().orElseThrow())
                            .build())
                    .call();
            try (InputStream in = reply.responseBody().orElseGet(AbortableInputStream::createEmpty)) {
                String text = new String(in.readNBytes(LARGEST_REPLY_MIB << 20), UTF_8);
                if (!reply.httpResponse().isSuccessful()) {
                    throw new Failure(AwsClients.line("pricing:GetProducts ended with status "
                            + reply.httpResponse().statusCode() + (text.startsWith("{") ? ": " + text : "")));
                }
                return Json.parse(text);
            }
        } catch (IOException e) {
            throw new Failure("the Price List API did not answer: " + e.getMessage(), e);
        }
    }
}
