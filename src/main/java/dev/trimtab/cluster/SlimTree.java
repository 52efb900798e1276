package dev.trimtab.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trimtab.cluster.decode.Json;
import java.io.IOException;
import java.util.Set;
import java.util.function.Predicate;

/** Parses one listed, watched or reviewed object, and passes over the parts that nobody will read. They are most of a pod. */
public final class SlimTree {
    private SlimTree() {}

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
