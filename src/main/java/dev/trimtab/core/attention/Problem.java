package dev.trimtab.core.attention;

import dev.trimtab.core.model.Ref;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong. Its subject is never a pod, so that it stays one problem while pods come and go.
 *
 * @param workload the one that it bears on, if any
 * @param since when it began, or else when it was first seen
 */
public record Problem(ProblemKind kind, Ref.Id subject, Ref.@Nullable Id workload, Instant since, String message) {

    Problem begunAt(Instant start) {
        return new Problem(kind, subject, workload, start, message);
    }
}
