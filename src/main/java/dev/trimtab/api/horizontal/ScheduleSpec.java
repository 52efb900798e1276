package dev.trimtab.api.horizontal;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
public record ScheduleSpec(
        @JsonPropertyDescription("What status and explanations call this schedule.")
        @Required
        @Size(min = 1, max = 63)
        @Nullable
        String name,

        @JsonPropertyDescription("When a window opens, as a cron expression of five fields, such as 0 8 * * 1-5.")
        @Required
        @Size(max = 256)
        @Nullable
        String start,

        @JsonPropertyDescription("When it closes, as a cron expression of five fields.")
        @Required
        @Size(max = 256)
        @Nullable
        String end,

        @JsonPropertyDescription("The time zone of both expressions, such as Europe/Zurich. The default is UTC.")
        @Size(max = 63)
        @Nullable
        String timeZone,

        @JsonPropertyDescription("The fewest replicas to run while the window is open. maxReplicas still holds.")
        @Required
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer minReplicas) {}
