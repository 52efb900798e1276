package dev.trimtab.core.scheduling;

import static dev.cel.runtime.CelFunctionBinding.fromOverloads;

import dev.cel.common.types.OpaqueType;
import dev.cel.common.values.OpaqueValue;
import dev.cel.runtime.CelFunctionBinding;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.Quantity;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kubernetes' additions to CEL that device selectors use: quantities and versions. */
@SuppressWarnings("Immutable") // The library asks for an annotation that the JDK's functions and our records lack.
final class SelectorFunctions {

    /** A value that expressions can only pass to the functions below, and compare for equality. */
    private abstract static class Ordered<T extends Comparable<T>> extends OpaqueValue {
        final T wrapped;

        Ordered(T wrapped) {
            this.wrapped = wrapped;
        }

        @Override
        public Object value() {
            return this;
        }

        @Override
        public OpaqueType celType() {
            return OpaqueType.create(getClass().getSimpleName());
        }

        @Override
        public final boolean equals(@Nullable Object other) {
            return other instanceof Ordered<?> that && wrapped.equals(that.wrapped);
        }

        @Override
        public final int hashCode() {
            return wrapped.hashCode();
        }
    }

    private static final class Amount extends Ordered<Quantity> {
        Amount(Quantity quantity) {
            super(quantity);
        }
    }

    private static final class Release extends Ordered<SemanticVersion> {
        Release(String text) {
            super(SemanticVersion.parse(text));
        }
    }

    private SelectorFunctions() {}

    static Object of(Quantity quantity) {
        return new Amount(quantity);
    }

    static Object of(Device.Value value) {
        return switch (value) {
            case Device.Value.Text(String text) -> text;
            case Device.Value.Whole(long number) -> number;
            case Device.Value.Flag(boolean set) -> set;
            case Device.Value.Version(String text) -> new Release(text);
        };
    }

    static List<CelFunctionBinding> all() {
        return Stream.of(
                        unary("quantity", String.class, text -> new Amount(Quantity.parse(text))),
                        unary(
                                "asInteger",
                                Amount.class,
                                amount -> amount.wrapped.value().longValueExact()),
                        unary(
                                "asApproximateFloat",
                                Amount.class,
                                amount -> amount.wrapped.value().doubleValue()),
                        unary("sign", Amount.class, amount -> (long) amount.wrapped.signum()),
                        unary("semver", String.class, Release::new),
                        unary("major", Release.class, release -> release.wrapped.major()),
                        unary("minor", Release.class, release -> release.wrapped.minor()),
                        unary("patch", Release.class, release -> release.wrapped.patch()),
                        comparison("compareTo", order -> (long) Integer.signum(order)),
                        comparison("isGreaterThan", order -> order > 0),
                        comparison("isLessThan", order -> order < 0))
                .flatMap(Set::stream)
                .toList();
    }

    private static <T> Set<CelFunctionBinding> unary(String name, Class<T> type, Function<T, Object> function) {
        return fromOverloads(name, CelFunctionBinding.from(name + "_of", type, function::apply));
    }

    private static Set<CelFunctionBinding> comparison(String name, IntFunction<Object> ofOrder) {
        return fromOverloads(
                name,
                CelFunctionBinding.from(
                        name + "_quantity",
                        Amount.class,
                        Amount.class,
                        (one, other) -> ofOrder.apply(one.wrapped.compareTo(other.wrapped))),
                CelFunctionBinding.from(
                        name + "_semver",
                        Release.class,
                        Release.class,
                        (one, other) -> ofOrder.apply(one.wrapped.compareTo(other.wrapped))));
    }
}
