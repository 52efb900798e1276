package dev.trimtab.platform.reporting.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.trimtab.platform.reporting.DecisionJson;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Decisions of one lane as gzipped JSON, one a line. Its name says whose they are and from when, so a search opens few blocks. */
final class DecisionBlock {
    /** What a ConfigMap spends on one key, with its entry in {@code managedFields}. */
    private static final int OVERHEAD = 256;

    /** Far more than we put in a block, so that a damaged one cannot fill the heap. */
    private static final int LARGEST_TEXT = 4 << 20;

    private static final String OF_THE_CLUSTER = "_";
    private static final Splitter DOTS = Splitter.on('.');

    /** The Decisions about one namespace, or about nodes and scalers, that are notable or else routine. */
    record Lane(String namespace, boolean notable) {
        static Lane of(DecisionJson decision) {
            return new Lane(decision.subject().namespace(), decision.notable());
        }
    }

    final Lane lane;
    final Instant first;
    final Instant last;
    private final byte[] packed;

    private DecisionBlock(Lane lane, Instant first, Instant last, byte[] packed) {
        this.lane = lane;
        this.first = first;
        this.last = last;
        this.packed = packed;
    }

    static DecisionBlock of(Lane lane, Instant first, Instant last, List<String> lines) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            for (String line : lines) {
                out.write((line + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new DecisionBlock(lane, first, last, bytes.toByteArray());
    }

    /** Empty if it is damaged. */
    static Optional<DecisionBlock> read(String name, String base64) {
        List<String> parts = DOTS.splitToList(name);
        try {
            return Optional.of(new DecisionBlock(
                    new Lane(
                            parts.get(0).replace(OF_THE_CLUSTER, ""),
                            parts.get(1).equals("notable")),
                    Instant.ofEpochSecond(Long.parseLong(parts.get(2))),
                    Instant.ofEpochSecond(Long.parseLong(parts.get(3))),
                    Base64.getDecoder().decode(base64)));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException _) {
            return Optional.empty();
        }
    }

    /** The last time is rounded up to its second. */
    String name(int number) {
        return String.join(
                ".",
                lane.namespace().isEmpty() ? OF_THE_CLUSTER : lane.namespace(),
                lane.notable() ? "notable" : "routine",
                Long.toString(first.getEpochSecond()),
                Long.toString(last.plusNanos(999_999_999).getEpochSecond()),
                number + ".gz");
    }

    String base64() {
        return Base64.getEncoder().encodeToString(packed);
    }

    int size() {
        return packed.length + OVERHEAD;
    }

    /** None if it is damaged. */
    Stream<String> lines() {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed), 8192)) {
            return new String(in.readNBytes(LARGEST_TEXT), UTF_8).lines();
        } catch (IOException _) {
            return Stream.empty();
        }
    }
}
