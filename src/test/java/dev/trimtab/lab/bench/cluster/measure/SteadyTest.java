package dev.trimtab.lab.bench.cluster.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Key;
import dev.trimtab.lab.bench.cluster.testbed.Request;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SteadyTest {
    @Test
    void aWriteIsIdleIfItGetsAVersionThatWasGivenOutBefore() {
        List<Request> writes = List.of(write(200, 11), write(200, 11), write(200, 9), write(200, 12), write(409, 0));
        assertThat(Steady.idle(writes, 10)).isEqualTo(2);
    }

    private static Request write(int code, long version) {
        return new Request(
                Instant.EPOCH, Instant.EPOCH, "trimtab", "patch", "", "configmaps", new Key("a", "b"), code, version);
    }
}
