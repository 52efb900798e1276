package dev.trimtab.scaler.predictive.live;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.publishing.ForecastTable;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Forecasts as the fitting contract has them: CSV in a twin's units. */
final class ResultCsv {
    private static final List<String> COLUMNS = List.of("timestamp", "yhat", "yhat_lower", "yhat_upper");

    private ResultCsv() {}

    static String write(List<Forecast> rows, ForecastMetric metric) {
        return rows.stream()
                .map(row -> Stream.of(row.value(), row.lower(), row.upper())
                        .map(value -> metric.inTwinUnits(value).value().toPlainString())
                        .collect(Collectors.joining(",", row.time().getEpochSecond() + ",", "\n")))
                .collect(Collectors.joining("", String.join(",", COLUMNS) + "\n", ""));
    }

    /** Skips rows that are not numbers. Throws {@link BadInput}, which quotes nothing, for a missing column or a ragged row. */
    static ForecastTable read(String csv, ForecastMetric metric) {
        List<CsvRecord> records;
        try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(csv)) {
            records = reader.stream().toList();
        } catch (CsvParseException | IOException e) {
            throw new BadInput("its rows do not all have the header's number of fields", e);
        }
        NavigableMap<Instant, Forecast> rows = new TreeMap<>();
        if (!records.isEmpty()) {
            List<String> header =
                    records.getFirst().getFields().stream().map(String::strip).toList();
            if (!header.containsAll(COLUMNS)) {
                throw new BadInput("its header must hold " + String.join(", ", COLUMNS));
            }
            records.stream()
                    .skip(1)
                    .flatMap(record -> row(
                            COLUMNS.stream()
                                    .map(column -> record.getField(header.indexOf(column))
                                            .strip())
                                    .toList(),
                            metric)
                            .stream())
                    .forEach(row -> rows.put(row.time(), row));
        }
        return new ForecastTable(rows);
    }

    private static Optional<Forecast> row(List<String> fields, ForecastMetric metric) {
        Long seconds = Longs.tryParse(fields.getFirst());
        double[] values = fields.stream()
                .skip(1)
                .map(Doubles::tryParse)
                .mapToDouble(value -> value == null ? Double.NaN : value / metric.twinUnits())
                .toArray();
        return seconds == null
                        || seconds < 0
                        || seconds > Integer.toUnsignedLong(-1)
                        || !Arrays.stream(values).allMatch(Double::isFinite)
                ? Optional.empty()
                : Optional.of(ForecastTable.row(Instant.ofEpochSecond(seconds), values[0], values[1], values[2]));
    }
}
