package dev.trimtab.lab.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SoakIT {
    @Test
    void aShortSoakPlaysEveryFaultAndPassesEveryCheck() {
        List<String> story = new CopyOnWriteArrayList<>();

        Soak.Result result = Soak.run(Duration.ofSeconds(45), 1, null, story::add);

        assertThat(result.checks())
                .as(() -> String.join("\n", story) + "\n" + result.details())
                .isNotEmpty()
                .noneMatch(check -> check.result() == Check.Result.FAILED);
    }
}
