package dev.trimtab.platform.reporting.dashboard;

import com.google.common.io.Resources;
import dev.trimtab.platform.reporting.Loopback;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.util.List;

/** Serves the page itself. */
final class DashboardFiles {
    private static final String CHARTS = "META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final List<String> OWN = List.of(
            "address.js",
            "app.js",
            "charts.js",
            "dom.js",
            "format.js",
            "history.js",
            "nodes.js",
            "now.js",
            "object.js",
            "parts.js",
            "style.css",
            "workloads.js");

    private DashboardFiles() {}

    static void addTo(Router router) {
        file(router, "/", "dashboard/index.html");
        OWN.forEach(name -> file(router, "/assets/" + name, "dashboard/" + name));
        file(router, "/assets/uplot.js", CHARTS + "uPlot.iife.min.js");
        file(router, "/assets/uplot.css", CHARTS + "uPlot.min.css");
    }

    private static void file(Router router, String path, String resource) {
        String type =
                "text/" + resource.substring(resource.lastIndexOf('.') + 1).replace("js", "javascript");
        router.get(path)
                .handler(Loopback::only)
                .blockingHandler(
                        request -> {
                            try {
                                var _ = request.response()
                                        .putHeader("Content-Type", type + "; charset=utf-8")
                                        .putHeader(
                                                "Content-Security-Policy",
                                                "default-src 'self'; img-src data:; frame-ancestors 'none'")
                                        .putHeader("Cache-Control", "no-cache")
                                        .end(Buffer.buffer(Resources.toByteArray(Resources.getResource(resource))));
                            } catch (IOException e) {
                                request.fail(e);
                            }
                        },
                        false);
    }
}
