package dev.trimtab.cli;

import dev.trimtab.platform.cluster.decode.Json;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The CRD generator sorts the columns of {@code kubectl get} by their paths. This puts them as their class declares them. */
final class PrinterColumns {
    private static final Pattern COLUMNS = Pattern.compile("(?<=additionalPrinterColumns:\n)(?:    [- ] .*\n)+");

    private PrinterColumns() {}

    static String inDeclaredOrder(String crd, Class<?> type) {
        List<String> declared = Arrays.stream(type.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        return COLUMNS.matcher(crd)
                .replaceAll(columns -> Matcher.quoteReplacement(Pattern.compile("(?m)^(?=    - )")
                        .splitAsStream(columns.group())
                        .sorted(Comparator.comparingInt(column -> declared.indexOf(
                                Json.documents(column).getFirst().path("name").asText())))
                        .collect(Collectors.joining())));
    }
}
