package dev.trimtab.predictive.forecast.plot;

import com.google.common.xml.XmlEscapers;
import dev.trimtab.predictive.forecast.Forecast;
import dev.trimtab.predictive.forecast.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Two panels: the whole history, and a close-up of the forecasts, which at the history's scale would be a speck. */
public final class ForecastPlot {
    private static final Duration BACKTEST_CLOSE_UP = Duration.ofDays(1);

    private ForecastPlot() {}

    /** There must be at least one forecast, and they must be in time order. */
    public static String svg(String title, Series series, List<Forecast> forecasts, List<Instant> changes) {
        Instant end = Collections.max(List.of(series.end(), forecasts.getLast().time()));
        Duration ahead = Duration.between(series.end(), end);
        Duration closeUp = Collections.max(List.of(
                ahead.isZero() ? BACKTEST_CLOSE_UP : ahead.multipliedBy(3),
                series.step().multipliedBy(24)));
        Instant closeUpStart = Collections.max(List.of(series.start(), end.minus(closeUp)));
        return """
            <svg xmlns="http://www.w3.org/2000/svg" width="1100" height="680" viewBox="0 0 1100 680"
                 font-family="sans-serif" font-size="12" fill="#333">
            <title>%1$s</title>
            <rect width="1100" height="680" fill="#fff"/>
            <text x="80" y="28" font-size="16" font-weight="bold">%1$s</text>
            <rect x="640" y="23" width="20" height="2" fill="%2$s"/><text x="666" y="28">history</text>
            <rect x="730" y="23" width="20" height="2" fill="%3$s"/><text x="756" y="28">forecast</text>
            <rect x="825" y="18" width="20" height="12" fill="%4$s"/><text x="851" y="28">10 to 90%%</text>
            <rect x="945" y="17" width="2" height="14" fill="%5$s"/><text x="955" y="28">change point</text>
            %6$s%7$s<text x="1070" y="672" text-anchor="end" fill="#777">UTC</text>
            </svg>
            """.formatted(
                        XmlEscapers.xmlContentEscaper().escape(title),
                        Panel.HISTORY,
                        Panel.FORECAST,
                        Panel.BAND,
                        Panel.CHANGE,
                        new Panel(50, series.start(), end, series, forecasts).svg(changes),
                        new Panel(370, closeUpStart, end, series, forecasts).svg(changes));
    }
}
