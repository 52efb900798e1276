package dev.trimtab.cluster;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.trimtab.cluster.decode.Json;
import java.io.IOException;

/** Parses one listed or watched object without {@code managedFields}, which is often half of it. */
final class SlimTree {
    private SlimTree() {}

    /** Reads the value at the parser's current token. */
    static JsonNode read(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.VALUE_STRING) {
            return TextNode.valueOf(parser.getText());
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            ArrayNode array = Json.array();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                array.add(read(parser));
            }
            return array;
        }
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            return Json.MAPPER.readTree(parser);
        }
        ObjectNode object = Json.object();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("managedFields")) {
                parser.skipChildren();
            } else {
                object.set(field, read(parser));
            }
        }
        return object;
    }
}
