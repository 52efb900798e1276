package dev.trimtab.scaler.nodes.provider.aws;

import com.google.common.collect.Maps;
import dev.trimtab.core.cost.GroupPrices;
import dev.trimtab.core.model.Failure;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.SpotPrice;

/** What a group's instances cost. Prices are read in the background, so that no reading of the groups waits for them. */
final class AwsPrices {
    private static final int MOST_SPOT_PRICES = 1_000;

    private final Ec2Client ec2;
    private final InstantSource clock;
    private final Lookups<String, Double> onDemand;
    private final Lookups<String, Map<String, Double>> spotByZone;

    AwsPrices(Ec2Client ec2, PriceListApi priceList, Executor background, InstantSource clock) {
        this.ec2 = ec2;
        this.clock = clock;
        onDemand = new Lookups<>("the on-demand price", Duration.ofHours(12), priceList::of, background, clock);
        spotByZone = new Lookups<>("the spot price", Duration.ofMinutes(30), this::spot, background, clock);
    }

    /** Of the types that it launches, and of those that it has. */
    GroupPrices of(Launch launch, Stream<String> typesPresent, List<String> zones) {
        Map<String, Double> prices = new HashMap<>();
        String problem = "";
        for (String type :
                Stream.concat(launch.types().stream(), typesPresent).distinct().toList()) {
            try {
                prices.put(type, blend(type, launch.spotShare(), zones));
            } catch (Failure e) {
                problem = Objects.toString(e.getMessage());
            }
        }
        return new GroupPrices(null, prices, problem);
    }

    private double blend(String type, double spotShare, List<String> zones) {
        double price = spotShare < 1 ? (1 - spotShare) * onDemand.of(type).orThrow() : 0;
        if (spotShare > 0) {
            // AWS chooses the zone, so the dearest counts.
            price += spotShare
                    * Maps.filterKeys(spotByZone.of(type).orThrow(), zones::contains).values().stream()
                            .max(Comparator.naturalOrder())
                            .orElseThrow(() -> new Failure(
                                    "AWS has no spot price for " + type + " in " + String.join(", ", zones)));
        }
        return price;
    }

    private Map<String, Double> spot(String type) {
        return ec2
                .describeSpotPriceHistory(request -> request.instanceTypesWithStrings(type)
                        .productDescriptions("Linux/UNIX")
                        .startTime(clock.instant())
                        .maxResults(MOST_SPOT_PRICES))
                .spotPriceHistory()
                .stream()
                .sorted(Comparator.comparing(SpotPrice::timestamp))
                .collect(Collectors.toMap(
                        SpotPrice::availabilityZone, price -> Double.valueOf(price.spotPrice()), (_, later) -> later));
    }
}
