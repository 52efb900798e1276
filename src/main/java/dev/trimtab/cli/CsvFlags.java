package dev.trimtab.cli;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.tools.input.CsvOptions;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.DateTimeException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** The flags that settle what a CSV file leaves open. */
@RegisterForReflection
public final class CsvFlags {
    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone of times that state none, such as Europe/Zurich.")
    String timezone = "UTC";

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy",
            showDefaultValue = Visibility.NEVER,
            description = "How to read 01/02/2025, if no row shows it.")
    CsvOptions.@Nullable DateOrder dateOrder;

    @Option(
            names = "--decimal-mark",
            paramLabel = "point|comma",
            showDefaultValue = Visibility.NEVER,
            description = "How to read 1,234, if no row shows it.")
    CsvOptions.@Nullable DecimalMark decimalMark;

    @Option(
            names = "--time-column",
            paramLabel = "NAME|NUMBER",
            showDefaultValue = Visibility.NEVER,
            description = "The column that holds the times, if it has no usual name. The first is 1.")
    @Nullable
    String timeColumn;

    public CsvOptions options() {
        try {
            return new CsvOptions(ZoneId.of(timezone), dateOrder, decimalMark, timeColumn);
        } catch (DateTimeException e) {
            throw new BadInput("--timezone: '" + timezone + "' is not a zone such as Europe/Zurich or +01:00", e);
        }
    }
}
