package dev.trimtab.platform.threads;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PulseTest {
    @Test
    void workThatShowsNoProgressIsNamedUntilItEnds() {
        CompletableFuture<String> release = new CompletableFuture<>();
        Thread.ofPlatform().start(() -> Pulse.during("the stuck test", Duration.ofMillis(1), release::join));

        await().until(() -> Pulse.stuck().orElse("").contains("the stuck test has made no progress"));

        release.complete("");
        await().until(() -> !Pulse.stuck().orElse("").contains("the stuck test"));
    }
}
