package dev.trimtab.scaler.horizontal.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.trimtab.core.model.metric.Metric;
import dev.trimtab.core.model.metric.Target;
import dev.trimtab.platform.prometheus.Credentials;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.platform.prometheus.Trust;
import dev.trimtab.scaler.horizontal.replicas.AdapterReading;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueriesTest {
    private static final Metric.OfQuery QUERY =
            new Metric.OfQuery("sum(q{a=\"b&c\"})", new Target(Target.Type.VALUE, 1));
    private static final Duration PERIOD = Duration.ofSeconds(15);

    private final AtomicInteger requests = new AtomicInteger();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private volatile String answer = "";
    private Instant now = Instant.parse("2025-01-01T00:00:00Z");

    QueriesTest() throws IOException {
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(answer.replace('\'', '"').getBytes(UTF_8));
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private Queries queries(String result, String more) {
        answer = "{'status':'success','data':{'result':" + result + "}" + more + "}";
        URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        return new Queries(
                new Queries.Config(
                        new Prometheus.Config(address, Credentials.NONE, Trust.SYSTEM, PERIOD, Map.of()),
                        Set.of("a", "b")),
                PERIOD,
                () -> now);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {"[{'value':[1,'40']}]|40000", "[1,'2.5']|2500", "[{'value':[1,'0']}]|0", "[1,'1e-9']|1"})
    void oneSeriesOrAScalarIsAValue(String result, long thousandths) {
        assertThat(queries(result, "").read(QUERY, "a")).isEqualTo(new AdapterReading.Total(thousandths, now));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            []                                         | ""                        | empty answer
            [{'value':[1,'NaN']}]                      | ""                        | gives NaN
            [1,'+Inf']                                 | ""                        | gives +Inf
            [1,'-2']                                   | ""                        | negative
            [{'value':[1,'1']},{'value':[1,'NaN']}]    | ""                        | several series
            [{'values':[[1,'1']]}]                     | ""                        | a range
            [{'value':[1,'1']}]                        | ,'warnings':['shard down'] | partial: shard down
            [{'value':[1,'1']}]                        | ,'isPartial':true         | partial
            """)
    void anyOtherAnswerIsAFailureWithItsCause(String result, String more, String cause) {
        assertThat(queries(result, more).read(QUERY, "a"))
                .isInstanceOfSatisfying(
                        AdapterReading.Failed.class,
                        failed -> assertThat(failed.problem()).contains(cause));
    }

    @Test
    void anEqualQueryIsSentOnceAPeriodAndAnUnlistedNamespaceLearnsNothingOfIt() {
        Queries queries = queries("[1,'7']", "");
        assertThat(queries.read(QUERY, "a")).isEqualTo(queries.read(QUERY, "b"));
        assertThat(queries.read(QUERY, "c").toString()).contains(Queries.FLAG);
        assertThat(requests).hasValue(1);
        now = now.plus(PERIOD);
        queries.read(QUERY, "b");
        assertThat(requests).hasValue(2);
    }
}
