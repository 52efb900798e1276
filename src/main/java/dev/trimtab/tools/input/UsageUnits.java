package dev.trimtab.tools.input;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The units of a usage file's bare numbers. Where none is stated they are cores and bytes, and a file that this would make
 * absurd is refused.
 */
public record UsageUnits(@Nullable Cpu cpu, @Nullable Memory memory) {
    public static final UsageUnits UNSTATED = new UsageUnits(null, null);

    /** No program runs in less. */
    static final long LEAST_MEMORY = 128 << 10;

    @RegisterForReflection
    public enum Cpu {
        CORES,
        MILLICORES
    }

    @RegisterForReflection
    public enum Memory {
        BYTES,
        KIB,
        MIB,
        GIB
    }

    /** The highest amounts in a file, and whether all of its CPU values are whole cores. */
    record Peaks(long cpuMillis, boolean wholeCores, long memoryBytes) {}

    BigDecimal coresOfBareNumber() {
        return cpu == Cpu.MILLICORES ? new BigDecimal("0.001") : BigDecimal.ONE;
    }

    BigDecimal bytesOfBareNumber() {
        return BigDecimal.valueOf(
                switch (Objects.requireNonNullElse(memory, Memory.BYTES)) {
                    case BYTES -> 1;
                    case KIB -> 1 << 10;
                    case MIB -> 1 << 20;
                    case GIB -> 1 << 30;
                });
    }

    /** Why these amounts cannot be meant, with the flag that settles it. */
    Optional<String> doubt(Peaks peaks) {
        if (memory == null && peaks.memoryBytes() > 0 && peaks.memoryBytes() < LEAST_MEMORY) {
            return Optional.of(
                    "the highest memory is " + peaks.memoryBytes()
                            + " bytes, in which no program runs. If the numbers are MiB or GiB, pass --memory-unit mib or gib; if they are bytes, --memory-unit bytes");
        }
        // Real programs that keep many cores busy have much memory, and measurements in cores have decimals.
        long cores = peaks.cpuMillis() / 1000;
        long mibForEachCore = (peaks.memoryBytes() >> 20) / Math.max(1, cores);
        if (cpu == null
                && ((cores > 128 && mibForEachCore < 64)
                        || (peaks.wholeCores() && cores > 16 && mibForEachCore < 512))) {
            return Optional.of(
                    "the highest CPU is " + cores
                            + " cores in one container. If the numbers are millicores, pass --cpu-unit millicores; if they are cores, --cpu-unit cores");
        }
        return Optional.empty();
    }
}
