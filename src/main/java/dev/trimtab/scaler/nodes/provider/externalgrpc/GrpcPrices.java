package dev.trimtab.scaler.nodes.provider.externalgrpc;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.Timestamp;
import dev.trimtab.core.cost.GroupPrices;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.Node;
import dev.trimtab.scaler.nodes.provider.externalgrpc.wire.PriceRequest;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Asks the server what an hour costs, for one node of each instance type in a group. */
final class GrpcPrices {
    private static final Duration KEEP = Duration.ofMinutes(10);

    private record Sample(String group, String type) {}

    private final GrpcConnection connection;
    private final InstantSource clock;
    private final Cache<Sample, GroupPrices> known =
            CacheBuilder.newBuilder().expireAfterWrite(KEEP).build();

    GrpcPrices(GrpcConnection connection, InstantSource clock) {
        this.connection = connection;
        this.clock = clock;
    }

    /** A price that cannot be had does not keep its group from scaling. */
    GroupPrices of(String group, Stream<Node> membersThenTemplate) {
        Map<String, Double> prices = new HashMap<>();
        String problem = "";
        for (Node node : membersThenTemplate.toList()) {
            String type = node.labels().getOrDefault(PriceList.INSTANCE_TYPE, GroupPrices.ANY_TYPE);
            GroupPrices one = known.asMap().computeIfAbsent(new Sample(group, type), _ -> ask(node, type));
            prices.putAll(one.byType());
            problem = one.problem().isEmpty() ? problem : one.problem();
        }
        return new GroupPrices(null, prices, problem);
    }

    private GroupPrices ask(Node node, String type) {
        Instant now = clock.instant();
        Timestamp start =
                Timestamp.newBuilder().setSeconds(now.getEpochSecond()).build();
        Timestamp end = Timestamp.newBuilder()
                .setSeconds(now.plus(Duration.ofHours(1)).getEpochSecond())
                .build();
        PriceRequest request = PriceRequest.newBuilder()
                .setNode(Wire.node(node))
                .setStart(start)
                .setEnd(end)
                .setOldStart(start)
                .setOldEnd(end)
                .build();
        try {
            return GrpcGroupReader.ifImplemented(
                            () -> connection.call().pricingNodePrice(request).getPrice())
                    .map(price -> new GroupPrices(
                            null,
                            Map.of(type, price),
                            Price.plausible(price) ? "" : "the gRPC server gives its price as " + price))
                    .orElse(GroupPrices.NONE);
        } catch (StatusRuntimeException e) {
            return new GroupPrices(null, Map.of(), connection.describe(e));
        }
    }
}
