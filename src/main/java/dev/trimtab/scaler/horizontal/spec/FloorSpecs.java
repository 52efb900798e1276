package dev.trimtab.scaler.horizontal.spec;

import static dev.trimtab.platform.cluster.decode.SpecFields.between;
import static dev.trimtab.platform.cluster.decode.SpecFields.required;

import dev.trimtab.api.horizontal.FallbackSpec;
import dev.trimtab.api.horizontal.HorizontalScalerSpec;
import dev.trimtab.api.horizontal.ScheduleSpec;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.CronTimes;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Checks {@code spec.schedules} and {@code spec.fallback}. */
final class FloorSpecs {
    private static final int MOST_SCHEDULES = 32;
    private static final int USUAL_SECONDS_TO_FALLBACK = 180;

    private FloorSpecs() {}

    static Floors read(HorizontalScalerSpec spec) {
        List<ScheduleSpec> given = Objects.requireNonNullElse(spec.schedules(), List.of());
        if (given.size() > MOST_SCHEDULES) {
            throw new BadInput("spec.schedules: may have at most " + MOST_SCHEDULES + " entries");
        }
        FallbackSpec fallback = spec.fallback();
        return new Floors(
                IntStream.range(0, given.size())
                        .mapToObj(i -> schedule(
                                "spec.schedules[" + i + "]", required("spec.schedules[" + i + "]", given.get(i))))
                        .toList(),
                fallback == null
                        ? null
                        : new Floors.Fallback(
                                between("spec.fallback.replicas", fallback.replicas(), 1, Integer.MAX_VALUE),
                                Duration.ofSeconds(between(
                                        "spec.fallback.afterSeconds",
                                        Objects.requireNonNullElse(fallback.afterSeconds(), USUAL_SECONDS_TO_FALLBACK),
                                        0,
                                        86_400))));
    }

    private static Schedule schedule(String field, ScheduleSpec spec) {
        ZoneId zone = CronTimes.zone(field + ".timeZone", Objects.requireNonNullElse(spec.timeZone(), "UTC"));
        CronTimes start = CronTimes.parse(field + ".start", required(field + ".start", spec.start()), zone);
        CronTimes end = CronTimes.parse(field + ".end", required(field + ".end", spec.end()), zone);
        if (start.equals(end)) {
            throw new BadInput(field + ".end: must differ from start");
        }
        return new Schedule(
                required(field + ".name", spec.name()),
                start,
                end,
                between(field + ".minReplicas", spec.minReplicas(), 1, Integer.MAX_VALUE));
    }
}
