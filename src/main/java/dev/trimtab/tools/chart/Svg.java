package dev.trimtab.tools.chart;

import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;

/** A picture of labels and line charts. All text is escaped. */
public final class Svg {
    /** In a line, a {@code y} that is NaN is a gap. */
    public record Point(double x, double y) {}

    private final int width;
    private final int height;
    private final String title;
    private final StringBuilder body = new StringBuilder();

    public Svg(int width, int height, String title) {
        this.width = width;
        this.height = height;
        this.title = escape(title);
    }

    public void heading(double x, double y, String text) {
        add("<text x=\"%.1f\" y=\"%.1f\" font-weight=\"bold\">%s</text>", x, y, escape(text));
    }

    public void legend(double x, double y, String colour, String text) {
        add("<rect x=\"%.1f\" y=\"%.1f\" width=\"14\" height=\"8\" fill=\"%s\"/>", x, y - 8, colour);
        text(x + 18, y, "start", text);
    }

    public void text(double x, double y, String anchor, String text) {
        add("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>", x, y, anchor, escape(text));
    }

    /** Draws the grid and its labels. */
    public Chart chart(int left, int top, int chartWidth, int chartHeight, Axis x, Axis y) {
        Chart chart = new Chart(
                value -> left + chartWidth * x.share(value), value -> top + chartHeight * (1 - y.share(value)));
        for (Axis.Tick tick : y.ticks()) {
            chart.line(
                    "grid", "#e4e7eb", 1, List.of(new Point(x.low(), tick.value()), new Point(x.high(), tick.value())));
            text(left - 6, chart.toY.applyAsDouble(tick.value()) + 4, "end", tick.label());
        }
        for (Axis.Tick tick : x.ticks()) {
            chart.line(
                    "grid", "#e4e7eb", 1, List.of(new Point(tick.value(), y.low()), new Point(tick.value(), y.high())));
            text(
                    Math.min(chart.toX.applyAsDouble(tick.value()), width - 36),
                    top + chartHeight + 16,
                    "middle",
                    tick.label());
        }
        return chart;
    }

    /** For an HTML page. */
    public String inline() {
        return element("role=\"img\"");
    }

    public String file() {
        return element("xmlns=\"http://www.w3.org/2000/svg\" width=\"" + width + "\" height=\"" + height + "\"");
    }

    /** Draws in the units of its axes. The name of a shape is its class. */
    public final class Chart {
        private final DoubleUnaryOperator toX;
        private final DoubleUnaryOperator toY;

        private Chart(DoubleUnaryOperator toX, DoubleUnaryOperator toY) {
            this.toX = toX;
            this.toY = toY;
        }

        public void line(String name, String colour, double thickness, List<Point> points) {
            add(
                    "<path class=\"%s\" d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%.1f\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/>",
                    name, path(points), colour, thickness);
        }

        public void area(String name, String colour, List<Point> outline) {
            add(
                    "<path class=\"%s\" d=\"%sZ\" fill=\"%s\" stroke=\"%3$s\" opacity=\"0.7\"/>",
                    name, path(outline), colour);
        }

        public void label(Point at, int below, String text) {
            text(toX.applyAsDouble(at.x()) + 6, toY.applyAsDouble(at.y()) + below, "start", text);
        }

        private String path(List<Point> points) {
            StringBuilder path = new StringBuilder();
            boolean joined = false;
            for (Point point : points) {
                if (!Double.isNaN(point.y())) {
                    path.append(String.format(
                            Locale.ROOT,
                            joined ? "L%.1f,%.1f" : "M%.1f,%.1fh0",
                            toX.applyAsDouble(point.x()),
                            toY.applyAsDouble(point.y())));
                }
                joined = !Double.isNaN(point.y());
            }
            return path.toString();
        }
    }

    private String element(String attributes) {
        return """
            <svg %s viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#333">
            <title>%s</title>
            <rect width="100%%" height="100%%" fill="#fff"/>
            %s</svg>
            """.formatted(attributes, width, height, title, body);
    }

    @FormatMethod
    private void add(String format, Object... values) {
        body.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    private static String escape(String text) {
        return XmlEscapers.xmlContentEscaper().escape(text);
    }
}
