package dev.trimtab.core.cost;

import com.google.common.base.Ascii;
import dev.trimtab.core.model.Node;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The prices of {@code --node-prices}, for an hour, by instance type in lower case. */
public record PriceList(Map<String, Double> byType) {
    public static final String INSTANCE_TYPE = "node.kubernetes.io/instance-type";
    public static final PriceList EMPTY = new PriceList(Map.of());

    /** The first price that there is of this node, which may be a group's template. */
    public Price of(Node node, GroupPrices group) {
        String type = node.labels().getOrDefault(INSTANCE_TYPE, GroupPrices.ANY_TYPE);
        return from(group.stated(), Price.Source.GROUP)
                .or(() -> from(byType.get(Ascii.toLowerCase(type)), Price.Source.FILE))
                .or(() -> from(group.byType().get(type), Price.Source.PROVIDER))
                .or(() -> from(group.byType().get(GroupPrices.ANY_TYPE), Price.Source.PROVIDER))
                .orElseGet(() -> Price.estimate(node.capacity().max(node.allocatable())));
    }

    private static Optional<Price> from(@Nullable Double perHour, Price.Source source) {
        return Optional.ofNullable(perHour).map(amount -> new Price(amount, source));
    }
}
