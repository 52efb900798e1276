package dev.trimtab.tools.input;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * What a file may leave open.
 *
 * @param zone of times that state none
 * @param dateOrder null to take it from the dates, as with {@code decimalMark} and the numbers
 * @param timeColumn its name, or its number from 1; null for one of the usual names
 */
public record CsvOptions(
        ZoneId zone,
        @Nullable DateOrder dateOrder,
        @Nullable DecimalMark decimalMark,
        @Nullable String timeColumn) {
    public static final CsvOptions DEFAULT = new CsvOptions(ZoneOffset.UTC, null, null, null);

    @RegisterForReflection
    public enum DateOrder {
        DMY,
        MDY
    }

    @RegisterForReflection
    public enum DecimalMark {
        POINT,
        COMMA
    }
}
