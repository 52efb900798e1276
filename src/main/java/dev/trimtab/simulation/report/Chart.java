package dev.trimtab.simulation.report;

import com.google.common.html.HtmlEscapers;
import dev.trimtab.simulation.Outcome;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;

/** Lines over the hours of a run, as inline SVG. Each point holds until the next. */
record Chart(String title, double hours, List<Line> lines) {
    private static final int LEFT = 56;
    private static final int TOP = 28;
    private static final int WIDTH = 920;
    private static final int HEIGHT = 150;

    record Line(String colour, List<Outcome.Point> points, boolean filled) {}

    String svg() {
        double most = lines.stream()
                .flatMap(line -> line.points().stream())
                .mapToDouble(Outcome.Point::value)
                .max()
                .orElse(0);
        double tick = round(Math.max(most, 0.004) / 4);
        long ticks = (long) (most / tick) + 1;
        String name = HtmlEscapers.htmlEscaper().escape(title);
        StringBuilder svg = new StringBuilder("<svg viewBox=\"0 0 1000 204\" role=\"img\" aria-label=\"" + name
                + "\">\n<text class=\"title\" x=\"" + LEFT + "\" y=\"16\">" + name + "</text>\n");
        for (long k = 0; k <= ticks; k++) {
            double y = TOP + HEIGHT - (double) HEIGHT * k / (double) ticks;
            svg.append(grid("M" + LEFT + "," + short1(y) + "h" + WIDTH))
                    .append(label(LEFT - 6, y + 4, "end", plain(tick * k)));
        }
        double unit = hours > 72 ? 24 : 1;
        double across = round(hours / unit / 14);
        for (int k = 0; k * across * unit <= hours; k++) {
            double x = x(k * across * unit);
            svg.append(grid("M" + short1(x) + "," + TOP + "v" + HEIGHT))
                    .append(label(x, TOP + HEIGHT + 16, "middle", plain(k * across) + (unit > 1 ? "d" : "h")));
        }
        lines.forEach(line -> svg.append(path(line, tick * (double) ticks)));
        return svg.append("</svg>\n").toString();
    }

    private String path(Line line, double top) {
        String steps = line.points().stream()
                        .map(point ->
                                "H" + short1(x(point.hour())) + "V" + short1(TOP + HEIGHT * (1 - point.value() / top)))
                        .collect(Collectors.joining())
                + "H" + (LEFT + WIDTH);
        double first = TOP + HEIGHT * (1 - line.points().getFirst().value() / top);
        return line.filled()
                ? "<path d=\"M" + LEFT + "," + (TOP + HEIGHT) + steps + "V" + (TOP + HEIGHT) + "Z\" fill=\""
                        + line.colour() + "\" opacity=\"0.6\"/>\n"
                : "<path d=\"M" + LEFT + "," + short1(first) + steps + "\" fill=\"none\" stroke-width=\"1.5\" stroke=\""
                        + line.colour() + "\"/>\n";
    }

    private double x(double hour) {
        return LEFT + WIDTH * hour / hours;
    }

    /** Up to 1, 2 or 5 times a power of ten. */
    private static double round(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(value)));
        return power * (value > 5 * power ? 10 : value > 2 * power ? 5 : value > power ? 2 : 1);
    }

    private static String grid(String data) {
        return "<path class=\"grid\" d=\"" + data + "\"/>";
    }

    private static String label(double x, double y, String anchor, String text) {
        return "<text x=\"" + short1(x) + "\" y=\"" + short1(y) + "\" text-anchor=\"" + anchor + "\">" + text
                + "</text>\n";
    }

    private static String short1(double value) {
        return Comparison.number(value, 1);
    }

    private static String plain(double value) {
        return new BigDecimal(Comparison.number(value, 6)).stripTrailingZeros().toPlainString();
    }
}
