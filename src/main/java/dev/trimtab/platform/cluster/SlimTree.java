package dev.trimtab.platform.cluster;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Sizes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.function.Predicate;

/** Parses one listed, watched or reviewed object, and passes over the parts that nobody will read. They are most of a pod. */
public final class SlimTree {
    /** Stands for whatever is nested deeper than {@link Sizes#DEEPEST}. */
    private static final JsonNode TOO_DEEP = new POJONode(null);

    /** The API server stores deeper nesting and longer names than Jackson takes, and one such object would end a watch. */
    private static final StreamReadConstraints ANY_STORED_OBJECT = StreamReadConstraints.builder()
            .maxNestingDepth(Integer.MAX_VALUE)
            .maxNameLength(Integer.MAX_VALUE)
            .build();

    private SlimTree() {}

    /**
     * For a list or a watch. A table of field names makes parsing quicker, and holds every name that a tenant makes up. So
     * only pods and their metrics have one, and it ends with the request.
     */
    static JsonParser parser(Kind kind, InputStream text) throws IOException {
        return JsonFactory.builder()
                .streamReadConstraints(ANY_STORED_OBJECT)
                .configure(
                        JsonFactory.Feature.CANONICALIZE_FIELD_NAMES,
                        kind.plural().equals(Kind.POD.plural()))
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                .build()
                .createParser(text);
    }

    /** Reads one object of this kind, or one list or watch event of it. */
    public static JsonNode parse(Kind kind, InputStream text, Set<String> unread) throws IOException {
        try (JsonParser parser = parser(kind, text)) {
            return parser.nextToken() == null ? MissingNode.getInstance() : read(parser, unread);
        }
    }

    /** Missing if the text is empty. */
    public static JsonNode parse(byte[] text, Set<String> unread) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            return parser.nextToken() == null ? MissingNode.getInstance() : read(parser, unread);
        }
    }

    /**
     * Reads the value at the parser's current token.
     *
     * @param unread names of objects and lists to leave out, at any depth. A label or a resource of such a name stays,
     *     since its value is neither.
     */
    static JsonNode read(JsonParser parser, Set<String> unread) throws IOException {
        if (parser.getParsingContext().getNestingDepth() > Sizes.DEEPEST) {
            parser.skipChildren();
            return TOO_DEEP;
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser, unread, _ -> false);
            case START_ARRAY -> array(parser, unread);
            case VALUE_STRING -> TextNode.valueOf(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(parser.getBooleanValue());
            case VALUE_NULL -> NullNode.getInstance();
            default ->
                parser.getNumberType() == JsonParser.NumberType.INT
                        ? IntNode.valueOf(parser.getIntValue())
                        : Json.MAPPER.readTree(parser);
        };
    }

    /** Reads an object, but nothing after its {@code metadata} if what has been read by then is {@code enough}. */
    static ObjectNode object(JsonParser parser, Set<String> unread, Predicate<JsonNode> enough) throws IOException {
        ObjectNode object = Json.object();
        boolean done = false;
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            boolean nested = parser.nextToken().isStructStart();
            if (done || (nested && unread.contains(field))) {
                parser.skipChildren();
            } else {
                object.set(field, read(parser, unread));
                done = field.equals("metadata") && enough.test(object);
            }
        }
        return object;
    }

    private static ArrayNode array(JsonParser parser, Set<String> unread) throws IOException {
        ArrayNode array = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(read(parser, unread));
        }
        return array;
    }
}
