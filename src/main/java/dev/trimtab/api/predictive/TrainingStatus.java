package dev.trimtab.api.predictive;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/**
 * What the last training gave.
 *
 * @param recentError such as {@code 4.2%}: the WAPE ten minutes ahead, on the last day of the history
 * @param changePoint the time before which history was dropped
 */
@RegisterForReflection
public record TrainingStatus(
        @Nullable String lastTrained,
        @Nullable String missingHistory,
        @Nullable String recentError,
        @Nullable String changePoint) {}
