package dev.trimtab.scaler.predictive.live.external;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Selector;
import dev.trimtab.core.model.Table;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.spec.EstimatorObject;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServedMetricsTest {
    private static final Instant NOW = Instant.parse("2026-03-10T09:00:00Z");
    private static final String TWIN = "ake.ihpa.forecasted_Jobs";

    private final Table<EstimatorObject> estimators = new Table<>();
    private final ServedMetrics served = new ServedMetrics(estimators);

    @Test
    void aTwinIsFoundInLowerCaseByItsLabelsAndInItsNamespaceAlone() {
        add("one", "web", forecast("5", "09:05"));
        add("two", "api", forecast("7", "09:05"));
        add("three", "web", forecast("4", "09:05"));
        String asked = TWIN.toLowerCase(Locale.ROOT);

        assertThat(values("shop", asked, "app=web"))
                .as("no duplicates, which an HPA would add up")
                .containsExactly("5");
        assertThat(values("shop", asked, "app in (web,api)")).containsExactlyInAnyOrder("5", "7");
        assertThat(values("shop", asked + ".upper", "app=api")).containsExactly("9");
        assertThat(values("other", asked, "app=web")).containsExactly("0");
    }

    @Test
    void aForecastThatIsMissingExpiredOrUnreadableReadsZero() {
        add("one", "a", "{}");
        add("two", "b", forecast("5", "08:59"));
        add("three", "c", forecast("plenty", "09:05"));

        assertThat(values("shop", TWIN, "")).containsExactly("0", "0", "0");
    }

    @Test
    void aMeasuredMetricThatIsMissingOrExpiredIsAnError() {
        add("one", "a", "{external: {name: Jobs, selector: 'q in (b,a)', value: 1k, expires: '2026-03-10T09:05:00Z'}}");
        add("two", "b", "{external: {name: Jobs, selector: q=c}}");
        add("three", "c", "{external: {name: Jobs, selector: q=d, value: 1k, expires: '2026-03-10T08:59:00Z'}}");

        assertThat(values("shop", "jobs", "q in (a,b)")).containsExactly("1k");
        assertThat(Stream.of("q=c", "q=d", "q=e")
                        .map(selector -> ((ServedMetrics.Answer.Missing)
                                        served.find("shop", "jobs", Selector.parse(selector), NOW))
                                .refusal()
                                .code()))
                .containsExactly(503, 503, 404);
    }

    private List<String> values(String namespace, String metric, String selector) {
        return ((ServedMetrics.Answer.Found) served.find(namespace, metric, Selector.parse(selector), NOW))
                .items().stream().map(ServedMetrics.Item::value).toList();
    }

    private static String forecast(String value, String expires) {
        return "{forecast: {value: '%s', raw: '1', lower: '1', upper: '9', expires: '2026-03-10T%s:00Z'}}"
                .formatted(value, expires);
    }

    private void add(String name, String app, String status) {
        estimators.put(
                new Key("shop", name),
                EstimatorObject.read(
                        Json.documents("""
                metadata: {namespace: shop, name: %s}
                spec: {metricName: %s, metricTags: ['app:%s'], provider: {name: prometheus}, dataConfigMap: {name: rows}}
                status: %s
                """.formatted(name, TWIN, app, status)).getFirst()));
    }
}
