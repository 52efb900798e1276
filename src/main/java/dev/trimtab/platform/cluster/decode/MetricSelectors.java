package dev.trimtab.platform.cluster.decode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Selector;
import java.util.regex.Pattern;

/** A metric's selector is sent as text, where a key or value with a comma in it would become another requirement. */
public final class MetricSelectors {
    private static final Pattern LABEL_KEY = Pattern.compile("[A-Za-z0-9][\\w./-]{0,316}");
    private static final Pattern LABEL_VALUE = Pattern.compile("[\\w.-]{0,63}");

    private MetricSelectors() {}

    /** Throws {@link BadInput} that names the field. None selects everything. */
    public static Selector read(String field, JsonNode given) {
        try {
            Selector selector = given.isObject() ? Fields.selector(given) : Selector.EVERYTHING;
            selector.requirements().forEach(MetricSelectors::check);
            return selector;
        } catch (BadInput e) {
            throw new BadInput(field + ": " + e.getMessage(), e);
        }
    }

    private static void check(Selector.Requirement requirement) {
        boolean valuesFit = switch (requirement.operator()) {
            case IN, NOT_IN -> !requirement.values().isEmpty();
            case EXISTS, DOES_NOT_EXIST -> requirement.values().isEmpty();
            case GT, LT -> false;
        };
        if (!valuesFit
                || !LABEL_KEY.matcher(requirement.key()).matches()
                || !requirement.values().stream().allMatch(LABEL_VALUE.asMatchPredicate())) {
            throw new BadInput("'" + requirement + "' is not a valid label requirement");
        }
    }
}
