package dev.trimtab.scaler.nodes.drain;

import dev.trimtab.core.model.Node;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a Node's annotation says of its drain, so that the next leader can finish or undo it.
 *
 * @param cordoned whether the cordon is ours
 * @param since when the phase began
 */
public record DrainRecord(Phase phase, boolean cordoned, Instant since, String group) {
    public static final String ANNOTATION = "trimtab.dev/drain";

    private static final Pattern FORMAT = Pattern.compile(
            "phase=(draining|deleting|deleted),cordoned=(true|false),since=([^,]+),group=(.*)", Pattern.DOTALL);

    public enum Phase {
        /** Tainted; pods may have been evicted. The provider has not been called. */
        DRAINING,
        /** Empty, and the provider may have been called. */
        DELETING,
        /** The provider has accepted the deletion. */
        DELETED
    }

    /** Empty also for an annotation that somebody has garbled. */
    public static Optional<DrainRecord> of(Node node) {
        Matcher parts = FORMAT.matcher(node.annotations().getOrDefault(ANNOTATION, ""));
        try {
            return parts.matches()
                    ? Optional.of(new DrainRecord(
                            Phase.valueOf(parts.group(1).toUpperCase(Locale.ROOT)),
                            Boolean.parseBoolean(parts.group(2)),
                            Instant.parse(parts.group(3)),
                            parts.group(4)))
                    : Optional.empty();
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return "phase=" + phase.name().toLowerCase(Locale.ROOT) + ",cordoned=" + cordoned + ",since="
                + Instant.ofEpochSecond(since.getEpochSecond()) + ",group=" + group;
    }
}
