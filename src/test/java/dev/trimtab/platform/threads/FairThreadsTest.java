package dev.trimtab.platform.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairThreadsTest {
    @Test
    void namespacesTakeTurnsAndNoneRunsMoreThanItsShare() {
        FairQueue<String> queue = new FairQueue<>(2, 5);
        Stream.of("a1", "a2", "a3", "b1", "b2", "c1", "c2").forEach(work -> queue.add(work.substring(0, 1), work));

        assertThat(Stream.generate(queue::next).limit(7).flatMap(Optional::stream))
                .containsExactly("a1", "b1", "c1", "a2", "b2");
        queue.done("b");
        assertThat(queue.next()).contains("c2");
        queue.done("c");
        assertThat(queue.next()).as("a has its share running").isEmpty();
    }

    @Test
    void workThatHangsInOneNamespaceDelaysNoOther() {
        FairThreads threads = new FairThreads("test", 2, 4);
        CompletableFuture<String> release = new CompletableFuture<>();
        List<CompletableFuture<String>> hanging = IntStream.range(0, 100)
                .mapToObj(_ -> threads.submit("noisy", release::join))
                .toList();

        assertThat(threads.submit("quiet", () -> "done")).succeedsWithin(Duration.ofMinutes(1));

        release.complete("late");
        assertThat(hanging.getLast()).succeedsWithin(Duration.ofMinutes(1));
    }
}
