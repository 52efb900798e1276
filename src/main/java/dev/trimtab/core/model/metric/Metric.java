package dev.trimtab.core.model.metric;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Resources;
import dev.trimtab.core.model.Selector;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry of {@code spec.metrics}. */
public sealed interface Metric {
    Source source();

    /** What Events call it. */
    String label();

    /** Its target, which only an invalid metric lacks. */
    default Optional<Target> goal() {
        return switch (this) {
            case OfResource resource -> Optional.of(resource.target());
            case Fetched fetched -> Optional.of(fetched.target());
            case Invalid _ -> Optional.empty();
        };
    }

    /** One of its amounts as a quantity. Memory has binary suffixes, as upstream writes it. */
    default String quantity(long thousandths) {
        boolean bytes =
                this instanceof OfResource resource && resource.resource().equals(Resources.MEMORY);
        return Quantity.ofMilli(thousandths, bytes ? Quantity.Notation.BINARY : Quantity.Notation.DECIMAL)
                .toString();
    }

    /** A level of it for a message, or for {@code kubectl get}. */
    default String readable(long level) {
        if (goal().filter(Target::isUtilization).isPresent()) {
            return level + "%";
        }
        return this instanceof OfResource resource
                ? Resources.readable(resource.resource(), Quantity.parse(quantity(level)))
                : quantity(level);
    }

    /** The {@code type} of a metric. */
    enum Source {
        RESOURCE("Resource"),
        CONTAINER_RESOURCE("ContainerResource"),
        PODS("Pods"),
        OBJECT("Object"),
        EXTERNAL("External"),
        PROMETHEUS("Prometheus"),
        UNKNOWN("Unknown");

        private final String type;

        Source(String type) {
            this.type = type;
        }

        public static Source ofType(@Nullable String type) {
            return Arrays.stream(values())
                    .filter(source -> source.type.equals(type))
                    .findFirst()
                    .orElse(UNKNOWN);
        }

        public String type() {
            return type;
        }
    }

    /** CPU or memory. The container is empty for the whole pod. */
    record OfResource(String resource, String container, Target target) implements Metric {
        @Override
        public Source source() {
            return container.isEmpty() ? Source.RESOURCE : Source.CONTAINER_RESOURCE;
        }

        @Override
        public String label() {
            return resource + (container.isEmpty() ? "" : " container") + " resource"
                    + (target.isUtilization() ? " utilization (percentage of request)" : "");
        }
    }

    /** A metric that is fetched for its autoscaler, and is not in the view. */
    sealed interface Fetched extends Metric {
        String name();

        Target target();
    }

    /** The result of a PromQL query, which is also its name. */
    record OfQuery(String name, Target target) implements Fetched {
        private static final int LONGEST_LABEL = 120;

        @Override
        public Source source() {
            return Source.PROMETHEUS;
        }

        @Override
        public String label() {
            return "query " + Ascii.truncate(CharMatcher.whitespace().collapseFrom(name, ' '), LONGEST_LABEL, "...");
        }
    }

    /** A metric of the custom or the external metrics API. */
    sealed interface Adapted extends Fetched {
        Selector selector();
    }

    record OfPods(String name, Selector selector, Target target) implements Adapted {
        @Override
        public Source source() {
            return Source.PODS;
        }

        @Override
        public String label() {
            return "pods metric " + name;
        }
    }

    record OfObject(Ref described, String name, Selector selector, Target target) implements Adapted {
        @Override
        public Source source() {
            return Source.OBJECT;
        }

        @Override
        public String label() {
            return described.kind() + " metric " + name;
        }
    }

    record External(String name, Selector selector, Target target) implements Adapted {
        @Override
        public Source source() {
            return Source.EXTERNAL;
        }

        @Override
        public String label() {
            return "external metric " + name + "(" + (selector.equals(Selector.EVERYTHING) ? "nil" : selector) + ")";
        }
    }

    /** An entry of an HPA that the API server took, but that cannot be evaluated. It always fails. */
    record Invalid(Source source, String problem) implements Metric {
        @Override
        public String label() {
            return "invalid metric";
        }
    }
}
