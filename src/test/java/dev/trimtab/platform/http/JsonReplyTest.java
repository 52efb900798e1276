package dev.trimtab.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterators;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("limits")
class JsonReplyTest {
    private static final int ITEM = 256 << 10;

    @Test
    void manyRepliesOfTheLargestSizeAreReadAtOnceInASmallHeap() {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<Integer>> replies = IntStream.range(0, 12)
                    .mapToObj(_ -> threads.submit(() -> items(reply(128, ITEM))))
                    .toList();

            assertThat(replies).allSatisfy(reply -> assertThat(reply.get()).isEqualTo(128));
        }
    }

    @Test
    void aReplyPast32MiBIsRefusedLongBeforeItsEnd() {
        assertThatThrownBy(() -> items(reply(129, ITEM))).hasMessage("the reply is larger than 32 MiB");
        assertThatThrownBy(() -> items(reply(Integer.MAX_VALUE, ITEM))).hasMessage("the reply is larger than 32 MiB");
    }

    @Test
    void anItemMayHave1MiB() throws IOException {
        assertThat(items(reply(1, 1 << 20))).isOne();
        assertThatThrownBy(() -> items(reply(1, (1 << 20) + 1)))
                .hasMessage("an item of the reply is larger than 1 MiB");
    }

    private static int items(InputStream reply) throws IOException {
        AtomicInteger count = new AtomicInteger();
        assertThat(JsonReply.read(reply, new JsonReply.Items("", _ -> count.incrementAndGet()), Duration.ofMinutes(1))
                        .isArray())
                .isTrue();
        return count.get();
    }

    /** A list that is made as it is read. Each item takes so many bytes with its punctuation. */
    private static InputStream reply(int items, int size) {
        return new SequenceInputStream(Iterators.asEnumeration(IntStream.range(0, items)
                .mapToObj(index -> {
                    String before = index == 0 ? "[\"" : ",\"";
                    String after = index == items - 1 ? "\"]" : "\"";
                    return new ByteArrayInputStream(
                            (before + "x".repeat(size - before.length() - after.length()) + after).getBytes(UTF_8));
                })
                .iterator()));
    }
}
