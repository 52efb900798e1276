package dev.trimtab.api.predictive;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/** The fitter is {@code built-in} or an image, and the schedule a cron expression in UTC. */
@RegisterForReflection
public record FittingJobStatus(String fitter, String schedule, List<StatusCondition> conditions) {}
