package dev.trimtab.scaler.nodes.provider.clusterapi;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Our value of the {@code delete-machine} annotation. It describes the write that was to follow it, so that a later
 * leader can tell what became of that write.
 *
 * @param replicas what the group was to be lowered to
 * @param groupVersion the resource version on which that write was conditional; once the group has another, the
 *     write can no longer arrive
 */
record DeleteMark(int replicas, String groupVersion) {
    private static final Pattern SYNTAX = Pattern.compile("trimtab/(\\d{1,9})/(.+)");

    /** Empty if the Machine has no mark, or someone else's. */
    static Optional<DeleteMark> of(Machine machine) {
        Matcher parts = SYNTAX.matcher(Objects.toString(machine.mark(), ""));
        return parts.matches()
                ? Optional.of(new DeleteMark(Integer.parseInt(parts.group(1)), parts.group(2)))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return "trimtab/" + replicas + "/" + groupVersion;
    }
}
