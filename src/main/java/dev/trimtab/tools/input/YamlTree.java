package dev.trimtab.tools.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.trimtab.platform.cluster.decode.Json;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** YAML as kubectl reads it, within limits. Jackson would put an alias's name in the place of its value. */
public final class YamlTree {
    /** A value that is past a limit, or that a strict reader refuses. */
    public static final class Refused extends YAMLException {
        private static final long serialVersionUID = 1;

        public final int line;

        Refused(Node at, String problem) {
            super(problem);
            line = lineOf(at);
        }
    }

    private final int deepest;
    private final int mostValues;
    private final boolean strict;
    private int values;

    /** The values of all trees that it makes count together. A strict one takes only plain keys, and each once. */
    public YamlTree(int deepest, int mostValues, boolean strict) {
        this.deepest = deepest;
        this.mostValues = mostValues;
        this.strict = strict;
    }

    /** From 1. */
    public static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    /** The documents that are not empty. Throws {@link YAMLException}. */
    public List<Node> documents(String text, int mostAliases) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setNestingDepthLimit(deepest);
        options.setMaxAliasesForCollections(mostAliases);
        return Streams.stream(new Yaml(options).composeAll(new StringReader(text)))
                .filter(root -> !root.getTag().equals(Tag.NULL))
                .toList();
    }

    /** With aliases expanded. A field that is null is left out, as the API server leaves it out. */
    public JsonNode tree(Node node) {
        return tree(node, 0);
    }

    private JsonNode tree(Node node, int depth) {
        if (depth > deepest) {
            throw new Refused(node, "values are nested more than " + deepest + " deep");
        }
        if (++values > mostValues) {
            throw new Refused(node, "more than " + mostValues + " values, with aliases expanded");
        }
        return switch (node) {
            case MappingNode mapping -> object(mapping, depth + 1);
            case SequenceNode sequence ->
                Json.array()
                        .addAll(sequence.getValue().stream()
                                .map(item -> tree(item, depth + 1))
                                .toList());
            case ScalarNode scalar -> scalar(scalar);
            default -> throw new Refused(node, "not a value");
        };
    }

    private ObjectNode object(MappingNode mapping, int depth) {
        ObjectNode object = Json.object();
        for (NodeTuple entry : mapping.getValue()) {
            boolean merge = entry.getKeyNode().getTag().equals(Tag.MERGE);
            if (!(entry.getKeyNode() instanceof ScalarNode key) || (strict && merge)) {
                throw new Refused(entry.getKeyNode(), "a key must be plain text, and << is not supported");
            }
            if (strict && object.has(key.getValue())) {
                throw new Refused(key, key.getValue() + ": is given twice");
            }
            JsonNode value = tree(entry.getValueNode(), depth);
            if (merge) {
                (value.isArray() ? value.valueStream() : Stream.of(value))
                        .forEach(merged -> merged.forEachEntry(object::putIfAbsent));
            } else {
                object.set(key.getValue(), value);
            }
        }
        return object.removeIf(JsonNode::isNull);
    }

    /** The decoders take a fraction as text. */
    private static JsonNode scalar(ScalarNode scalar) {
        JsonNodeFactory nodes = Json.MAPPER.getNodeFactory();
        String text = scalar.getValue();
        Long whole = scalar.getTag().equals(Tag.INT) ? Longs.tryParse(text) : null;
        if (whole != null) {
            return whole == whole.intValue() ? nodes.numberNode(whole.intValue()) : nodes.numberNode(whole.longValue());
        }
        if (scalar.getTag().equals(Tag.BOOL) && text.matches("(?i)true|false")) {
            return nodes.booleanNode(Boolean.parseBoolean(text));
        }
        return scalar.getTag().equals(Tag.NULL) ? nodes.nullNode() : nodes.textNode(text);
    }
}
