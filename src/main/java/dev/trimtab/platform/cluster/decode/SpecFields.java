package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.api.horizontal.ObjectReference;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks of the fields of a custom resource's spec. Each throws {@link BadInput} that names the field. */
public final class SpecFields {
    private SpecFields() {}

    public static Ref reference(String field, @Nullable ObjectReference given, String namespace) {
        ObjectReference reference = required(field, given);
        return new Ref(
                Objects.requireNonNullElse(reference.apiVersion(), ""),
                name(field + ".kind", reference.kind()),
                new Key(namespace, name(field + ".name", reference.name())),
                "");
    }

    public static <T> T required(String field, @Nullable T value) {
        if (value == null) {
            throw new BadInput(field + ": is required");
        }
        return value;
    }

    /** A name becomes one segment of a path. */
    public static String name(String field, @Nullable String given) {
        String name = required(field, given);
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/") || name.contains("%")) {
            throw new BadInput(
                    field + ": '" + name + "' is not a name; it may not be empty, '.' or '..', nor contain '/' or '%'");
        }
        return name;
    }

    public static int between(String field, @Nullable Integer given, int least, int most) {
        int value = required(field, given);
        if (value < least || value > most) {
            throw new BadInput(field + ": must be " + (value < least ? "at least " + least : "at most " + most)
                    + ", not " + value);
        }
        return value;
    }

    public static Optional<Quantity> quantity(String field, @Nullable JsonNode value) {
        try {
            return value == null || value.isNull() ? Optional.empty() : Optional.of(Quantity.parse(value.asText()));
        } catch (IllegalArgumentException e) {
            throw new BadInput(field + ": " + e.getMessage(), e);
        }
    }
}
