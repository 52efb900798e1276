package dev.trimtab.platform.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Parses a reply from outside as a stream. Its one long list is handed over item by item, so only an item at a time is
 * in memory. Large items of all replies share one bound, and small ones never wait for it.
 */
public final class JsonReply {
    public static final int LARGEST_REPLY_MIB = 32;

    /** Also the most that a reply may hold beside its list. A series of 11,000 samples takes a third of it. */
    public static final int LARGEST_ITEM_MIB = 1;

    private static final int SMALL_ITEM = 64 << 10;
    private static final int DEEPEST = 64;
    private static final Semaphore LARGE_ITEMS = new Semaphore(4, true);

    /** Names that are canonicalised would be kept beyond the reply. */
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build());

    /** Where a reply's list is, such as {@code /data/result}, and who takes its items. */
    public record Items(String pointer, Consumer<JsonNode> each) {
        /** For a reply that is read whole. */
        public static final Items NONE = new Items("/-", _ -> {});
    }

    private final Items items;
    private final long deadline;
    private long total;
    private long held;
    private boolean large;

    private JsonReply(Items items, Duration timeout) {
        this.items = items;
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    /** Returns the reply with its list left empty. It is missing if the text is not JSON, as from a proxy. */
    public static JsonNode read(InputStream body, Items items, Duration timeout) throws IOException {
        JsonReply reply = new JsonReply(items, timeout);
        try (JsonParser parser = MAPPER.createParser(reply.new Metered(body))) {
            return parser.nextToken() == null
                    ? MissingNode.getInstance()
                    : reply.value(parser, JsonPointer.compile(items.pointer()));
        } catch (JsonProcessingException _) {
            return MissingNode.getInstance();
        } finally {
            reply.holdOnly(0);
        }
    }

    private JsonNode value(JsonParser parser, @Nullable JsonPointer toItems) throws IOException {
        if (toItems != null && toItems.matches() && parser.isExpectedStartArrayToken()) {
            long beside = held;
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.each().accept(MAPPER.readTree(parser));
                holdOnly(beside);
            }
            return MAPPER.createArrayNode();
        }
        if (toItems == null || !parser.isExpectedStartObjectToken()) {
            return MAPPER.readTree(parser);
        }
        ObjectNode object = MAPPER.createObjectNode();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            parser.nextToken();
            object.set(field, value(parser, toItems.matchProperty(field)));
        }
        return object;
    }

    private void hold(int bytes) throws IOException {
        total += bytes;
        held += bytes;
        if (total > (long) LARGEST_REPLY_MIB << 20) {
            throw new IOException("the reply is larger than " + LARGEST_REPLY_MIB + " MiB");
        }
        if (held > (long) LARGEST_ITEM_MIB << 20) {
            throw new IOException("an item of the reply is larger than " + LARGEST_ITEM_MIB + " MiB");
        }
        if (held > SMALL_ITEM && !large) {
            large = Uninterruptibles.tryAcquireUninterruptibly(
                    LARGE_ITEMS, Duration.ofNanos(deadline - System.nanoTime()));
            if (!large) {
                throw new IOException("too many large replies are being read at once");
            }
        }
    }

    private void holdOnly(long bytes) {
        held = bytes;
        if (large && held <= SMALL_ITEM) {
            large = false;
            LARGE_ITEMS.release();
        }
    }

    private final class Metered extends FilterInputStream {
        Metered(InputStream body) {
            super(body);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            hold(Math.max(0, count));
            return count;
        }
    }
}
