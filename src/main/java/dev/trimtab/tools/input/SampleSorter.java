package dev.trimtab.tools.input;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.trimtab.core.model.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A merge sort through temporary files, so that a file in any order needs little memory. */
final class SampleSorter implements AutoCloseable {
    static final int RUN_LENGTH = 100_000;

    private static final Comparator<UsageSample> BY_TIME = Comparator.comparing(UsageSample::time);

    private final int runLength;
    private final List<UsageSample> pending = new ArrayList<>();
    private final List<DataInputStream> runs = new ArrayList<>();

    SampleSorter(int runLength) {
        this.runLength = runLength;
    }

    void add(UsageSample sample) {
        pending.add(sample);
        if (pending.size() == runLength) {
            try {
                spill();
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    void drain(Consumer<UsageSample> visitor) {
        pending.sort(BY_TIME);
        List<Iterator<UsageSample>> sorted = new ArrayList<>();
        runs.forEach(run -> sorted.add(samples(run)));
        sorted.add(pending.iterator());
        Iterators.mergeSorted(sorted, BY_TIME).forEachRemaining(visitor);
    }

    private void spill() throws IOException {
        pending.sort(BY_TIME);
        Path run = Files.createTempFile("trimtab-", ".run");
        run.toFile().deleteOnExit();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(run)))) {
            for (UsageSample sample : pending) {
                out.writeLong(sample.time().toEpochMilli());
                out.writeUTF(sample.workload());
                out.writeUTF(sample.pod());
                out.writeUTF(sample.container());
                out.writeLong(sample.cpuMillis());
                out.writeLong(sample.memoryBytes());
            }
        }
        pending.clear();
        runs.add(new DataInputStream(
                new BufferedInputStream(Files.newInputStream(run, StandardOpenOption.DELETE_ON_CLOSE))));
    }

    private Iterator<UsageSample> samples(DataInputStream run) {
        return new AbstractIterator<>() {
            private int left = runLength;

            @Override
            protected @Nullable UsageSample computeNext() {
                try {
                    return left-- == 0
                            ? endOfData()
                            : new UsageSample(
                                    Instant.ofEpochMilli(run.readLong()),
                                    run.readUTF(),
                                    run.readUTF(),
                                    run.readUTF(),
                                    run.readLong(),
                                    run.readLong());
                } catch (IOException e) {
                    throw failure(e);
                }
            }
        };
    }

    private static Failure failure(IOException e) {
        return new Failure(
                "the rows are not in time order, and sorting them in the temporary folder failed: " + e.getMessage(),
                e);
    }

    @Override
    public void close() {
        try {
            for (DataInputStream run : runs) {
                run.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
