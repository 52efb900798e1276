package dev.trimtab.lab.sandbox.history;

import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.process.Await;
import dev.trimtab.lab.sandbox.process.Bundle;
import dev.trimtab.lab.sandbox.process.ChildProcess;
import dev.trimtab.lab.sandbox.process.Programs;
import dev.trimtab.lab.sandbox.process.Workspace;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/** A real Prometheus with its default limits, which is given series as cAdvisor has them. It ends with the workspace. */
public final class HistoryServer {
    private final String address;
    private final ChildProcess process;
    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    /**
     * What one container used. Each value holds for the interval that ends at its scrape.
     *
     * @param cores by the number of the scrape, from 1, as are the bytes
     */
    public record Run(
            Key pod,
            String container,
            Instant start,
            Duration interval,
            int scrapes,
            IntToDoubleFunction cores,
            IntToDoubleFunction bytes) {}

    public HistoryServer(Workspace workspace) {
        String listen = "127.0.0.1:" + workspace.freePort();
        address = "http://" + listen;
        // One long block takes series of any age, in any order.
        process = workspace.start(
                "prometheus",
                List.of(
                        Programs.ofThisMachine()
                                .find(Bundle.of("prometheus", "prometheus"), "prometheus")
                                .toString(),
                        "--config.file=" + workspace.write("history.yml", "{}"),
                        "--web.enable-remote-write-receiver",
                        "--web.listen-address=" + listen,
                        "--storage.tsdb.path=" + workspace.directory().resolve("history"),
                        "--storage.tsdb.min-block-duration=30d",
                        "--storage.tsdb.max-block-duration=30d"),
                Map.of());
        Await.until("Prometheus", Duration.ofMinutes(2), () -> {
            process.requireAlive();
            return process.log().contains("ready to receive web requests");
        });
    }

    public String address() {
        return address;
    }

    public ChildProcess process() {
        return process;
    }

    /** Once for each job that scrapes the kubelet. */
    public void add(Run run, String... jobs) {
        double[] seconds = new double[run.scrapes() + 1];
        long interval = run.interval().toSeconds();
        for (int scrape = 1; scrape <= run.scrapes(); scrape++) {
            seconds[scrape] = seconds[scrape - 1] + run.cores().applyAsDouble(scrape) * (double) interval;
        }
        for (String job : jobs) {
            Function<String, String[]> labels = metric -> new String[] {
                "__name__",
                metric,
                "container",
                run.container(),
                "job",
                job,
                "namespace",
                run.pod().namespace(),
                "pod",
                run.pod().name()
            };
            write(
                    RemoteWrite.series(
                            run.start(),
                            run.interval().multipliedBy(run.scrapes()),
                            run.interval(),
                            age -> seconds[(int) (age / interval)],
                            labels.apply("container_cpu_usage_seconds_total")),
                    RemoteWrite.series(
                            run.start().plus(run.interval()),
                            run.interval().multipliedBy(run.scrapes() - 1L),
                            run.interval(),
                            age -> run.bytes().applyAsDouble((int) (age / interval) + 1),
                            labels.apply("container_memory_working_set_bytes")));
        }
    }

    /** Series as {@link RemoteWrite} makes them. */
    public void write(byte[]... series) {
        HttpResponse<String> reply = http.sendAsync(
                        HttpRequest.newBuilder(URI.create(address + "/api/v1/write"))
                                .POST(HttpRequest.BodyPublishers.ofByteArray(RemoteWrite.of(series)))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        if (reply.statusCode() / 100 != 2) {
            throw new Failure("Prometheus refused a write: " + reply.body());
        }
    }
}
