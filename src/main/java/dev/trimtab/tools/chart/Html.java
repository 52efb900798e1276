package dev.trimtab.tools.chart;

import com.google.common.html.HtmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A piece of a page. Text gets into one only by being escaped. */
public record Html(String markup) {
    public static final Html NOTHING = new Html("");

    /** The template is ours. A value that is not {@link Html} is text. */
    @FormatMethod
    public static Html of(String template, Object... values) {
        return new Html(String.format(
                Locale.ROOT,
                template,
                Arrays.stream(values)
                        .map(value -> value instanceof Html(String markup)
                                ? markup
                                : HtmlEscapers.htmlEscaper().escape(value.toString()))
                        .toArray()));
    }

    public static Html all(Stream<Html> pieces) {
        return new Html(pieces.map(Html::markup).collect(Collectors.joining("\n")));
    }
}
