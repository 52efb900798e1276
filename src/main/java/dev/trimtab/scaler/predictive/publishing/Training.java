package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.scaler.predictive.forecast.Forecaster;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;

/**
 * How and when a forecast is trained.
 *
 * @param daily in UTC
 * @param image the fitting image that trains in our place; empty for the built-in forecaster
 */
public record Training(Forecaster forecaster, LocalTime daily, String image) {
    public static final Training DEFAULT = new Training(Forecaster.DEFAULT, LocalTime.of(4, 0), "");

    public boolean builtIn() {
        return image.isEmpty();
    }

    public Instant nextAfter(Instant time) {
        Instant today = time.atOffset(ZoneOffset.UTC).with(daily).toInstant();
        return today.isAfter(time) ? today : today.plus(Duration.ofDays(1));
    }

    public String cron() {
        return daily.getMinute() + " " + daily.getHour() + " * * *";
    }
}
