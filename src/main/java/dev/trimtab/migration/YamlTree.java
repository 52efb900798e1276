package dev.trimtab.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.trimtab.cluster.decode.Json;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** One YAML document with its aliases expanded, as kubectl reads it. Jackson would put an alias's name in their place. */
final class YamlTree {
    private static final int DEEPEST = 100;
    private static final int MOST_VALUES = 2_000_000;
    private static final int MOST_ALIASES = 50;
    static final String LIMITS =
            DEEPEST + " levels, " + MOST_ALIASES + " aliases and " + MOST_VALUES + " values in a document";

    /** The line is counted from 0. */
    record Document(int line, JsonNode tree) {}

    private int values;

    private YamlTree() {}

    /** Empty for a document of nothing but comments. */
    static Optional<Document> read(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setNestingDepthLimit(DEEPEST);
        options.setMaxAliasesForCollections(MOST_ALIASES);
        return Optional.ofNullable(
                        new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
                                .getSingleNode())
                .filter(root -> !root.getTag().equals(Tag.NULL))
                .map(root -> new Document(root.getStartMark().getLine(), new YamlTree().tree(root, 0)));
    }

    private JsonNode tree(Node node, int depth) {
        if (depth > DEEPEST || ++values > MOST_VALUES) {
            throw new YAMLException(LIMITS);
        }
        return switch (node) {
            case MappingNode mapping -> object(mapping, depth + 1);
            case SequenceNode sequence ->
                Json.array()
                        .addAll(sequence.getValue().stream()
                                .map(item -> tree(item, depth + 1))
                                .toList());
            case ScalarNode scalar -> scalar(scalar);
            default -> throw new YAMLException("unknown node");
        };
    }

    private ObjectNode object(MappingNode mapping, int depth) {
        ObjectNode object = Json.object();
        mapping.getValue().forEach(entry -> {
            JsonNode value = tree(entry.getValueNode(), depth);
            if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
                (value.isArray() ? value.valueStream() : Stream.of(value))
                        .forEach(merged -> merged.forEachEntry(object::putIfAbsent));
            } else {
                object.set(tree(entry.getKeyNode(), depth).asText(), value);
            }
        });
        return object;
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
