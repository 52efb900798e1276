package dev.trimtab.tools.input;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import dev.trimtab.core.cost.Price;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.core.model.BadInput;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a {@code type,usd_per_hour} file. */
public final class PriceCsv {
    private static final int MOST_TYPES = 100_000;

    private record Entry(double price, long line) {}

    private PriceCsv() {}

    /** A type whose cell has no value is left out. */
    public static PriceList read(Path path) {
        try (CsvFile file = CsvFile.open(path)) {
            Sheet sheet = Sheet.of(file, "type,usd_per_hour", "usd_per_hour");
            int type = sheet.column(List.of("type", "instance_type"));
            Numbers numbers =
                    new Numbers(sheet, sheet.keyColumn(), CsvOptions.DEFAULT, Set.of("", "USD"), BigDecimal.ONE);
            Map<String, Entry> entries = new HashMap<>();
            sheet.forEach(row -> {
                row.read(sheet.keyColumn(), text -> price(numbers, text)).ifPresent(price -> {
                    Entry earlier = entries.putIfAbsent(row.read(type, PriceCsv::type), new Entry(price, row.line()));
                    if (earlier != null && earlier.price() != price) {
                        throw new BadInput(row.place(type) + ": " + Row.quote(row.text(type))
                                + " has another price on line " + earlier.line() + "; keep one region's prices");
                    }
                });
                if (entries.size() > MOST_TYPES) {
                    throw new BadInput(file.name() + " has more than " + MOST_TYPES + " types, which is the limit");
                }
                return true;
            });
            if (entries.isEmpty()) {
                throw sheet.noRows();
            }
            return new PriceList(Map.copyOf(Maps.transformValues(entries, Entry::price)));
        }
    }

    private static Optional<Double> price(Numbers numbers, String text) {
        Optional<Double> price;
        try {
            price = numbers.parse(CharMatcher.anyOf("$ \u00a0").trimFrom(text)).map(BigDecimal::doubleValue);
        } catch (BadCell _) {
            throw new BadCell("is not clearly a price; write it as 0.096 or 1234.5");
        }
        if (price.filter(amount -> !Price.plausible(amount)).isPresent()) {
            throw new BadCell("is not a price above 0; leave the cell empty if the price is not known");
        }
        return price;
    }

    private static String type(String text) {
        if (!text.matches("[\\w.-]{1,63}")) {
            throw new BadCell("is not an instance type such as m6i.large");
        }
        return Ascii.toLowerCase(text);
    }
}
