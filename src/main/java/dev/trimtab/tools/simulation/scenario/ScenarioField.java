package dev.trimtab.tools.simulation.scenario;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.tools.input.YamlTree;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** One value of a scenario, and where it stands. One that is absent has the line of its parent. */
record ScenarioField(
        String file, String path, int line, @Nullable Node node) {
    static final int MOST_BYTES = 64 << 20;
    private static final int DEEPEST = 50;
    private static final int MOST_VALUES = 2_000_000;
    private static final Pattern LEADING_PATH = Pattern.compile("(spec[\\w.\\[\\]]*):? (.*)", Pattern.DOTALL);
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");

    /** The documents that are not empty. */
    static List<ScenarioField> documents(String file, String text) {
        YamlTree yaml = new YamlTree(DEEPEST, MOST_VALUES, true);
        try {
            // What aliases expand to is counted, which bounds the work better than their number does.
            List<Node> roots = yaml.documents(text, MOST_VALUES);
            roots.forEach(yaml::tree);
            return roots.stream()
                    .map(root -> new ScenarioField(file, "", YamlTree.lineOf(root), root))
                    .toList();
        } catch (YamlTree.Refused e) {
            throw new ScenarioField(file, "", e.line, null).fault(String.valueOf(e.getMessage()));
        } catch (MarkedYAMLException e) {
            throw new ScenarioField(file, "", e.getProblemMark().getLine() + 1, null)
                    .fault("not YAML: " + e.getProblem());
        } catch (YAMLException e) {
            throw new BadInput(file + ": " + e.getMessage(), e);
        }
    }

    boolean given() {
        return node != null && !node.getTag().equals(Tag.NULL);
    }

    boolean isMap() {
        return node instanceof MappingNode;
    }

    Optional<ScenarioField> optional() {
        return given() ? Optional.of(this) : Optional.empty();
    }

    ScenarioField at(String name) {
        return entries().getOrDefault(name, new ScenarioField(file, below(name), line, null));
    }

    Map<String, ScenarioField> entries() {
        Map<String, ScenarioField> entries = new LinkedHashMap<>();
        if (node instanceof MappingNode map) {
            for (NodeTuple entry : map.getValue()) {
                ScalarNode key = (ScalarNode) entry.getKeyNode();
                entries.put(
                        key.getValue(),
                        new ScenarioField(
                                file, below(key.getValue()), key.getStartMark().getLine() + 1, entry.getValueNode()));
            }
        } else {
            check(!given(), "must be a map of fields");
        }
        return entries;
    }

    List<ScenarioField> items() {
        if (!(node instanceof SequenceNode list)) {
            check(!given(), "must be a list");
            return List.of();
        }
        List<ScenarioField> items = new ArrayList<>();
        for (Node item : list.getValue()) {
            items.add(new ScenarioField(
                    file, path + "[" + items.size() + "]", item.getStartMark().getLine() + 1, item));
        }
        return items;
    }

    /** Refuses any other field, since a misspelt one would silently change the result. */
    void only(String... names) {
        entries()
                .forEach((name, field) -> field.check(
                        List.of(names).contains(name), "is not a field here; there are " + String.join(", ", names)));
    }

    String text() {
        check(given(), "is required");
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw fault("must be a single value");
    }

    String name() {
        check(NAME.matcher(text()).matches(), "'" + text() + "' is not a name of lower-case letters, digits, - and .");
        return text();
    }

    <T> T as(Function<String, T> parse) {
        String text = text();
        try {
            return parse.apply(text);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw fault(String.valueOf(e.getMessage()));
        }
    }

    int integer(int least, int most) {
        Integer value = Ints.tryParse(text());
        if (value == null || value < least || value > most) {
            throw fault("must be a whole number from " + least + " to " + most + ", not '" + text() + "'");
        }
        return value;
    }

    int integer(int least, int most, int usual) {
        return given() ? integer(least, most) : usual;
    }

    /** A quantity such as {@code 0.5}, {@code 250m} or {@code 2Gi}. */
    double amount(long most) {
        double value = as(Quantity::parse).value().doubleValue();
        check(value >= 0 && value <= (double) most, "must be between 0 and " + most + ", not " + text());
        return value;
    }

    double amount(long most, double usual) {
        return given() ? amount(most) : usual;
    }

    Duration duration() {
        return as(Durations::parse);
    }

    Duration duration(Duration usual) {
        return given() ? duration() : usual;
    }

    boolean flag(boolean usual) {
        check(!given() || text().equals("true") || text().equals("false"), "must be true or false");
        return given() ? text().equals("true") : usual;
    }

    JsonNode json() {
        check(given(), "is required");
        return new YamlTree(DEEPEST, MOST_VALUES, true).tree(requireNonNull(node));
    }

    /** Runs one of the controller's decoders, whose messages begin with a field, and finds that field's line. */
    <T> T decoding(Supplier<T> decoder) {
        try {
            return decoder.get();
        } catch (IllegalArgumentException | DateTimeException e) {
            Matcher message = LEADING_PATH.matcher(String.valueOf(e.getMessage()));
            if (!message.matches()) {
                throw fault(String.valueOf(e.getMessage()));
            }
            ScenarioField nearest = this;
            for (String step :
                    Splitter.onPattern("[.\\[\\]]").omitEmptyStrings().split(message.group(1))) {
                Integer index = Ints.tryParse(step);
                if (nearest.isMap()) {
                    nearest = nearest.at(step);
                } else if (index != null
                        && nearest.node instanceof SequenceNode list
                        && index < list.getValue().size()) {
                    nearest = nearest.items().get(index);
                }
            }
            throw new ScenarioField(file, below(message.group(1)), nearest.line, null).fault(message.group(2));
        }
    }

    void check(boolean holds, String problem) {
        if (!holds) {
            throw fault(problem);
        }
    }

    BadInput fault(String problem) {
        return new BadInput(file + ": line " + line + ": " + (path.isEmpty() ? "" : path + ": ") + problem);
    }

    private String below(String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
