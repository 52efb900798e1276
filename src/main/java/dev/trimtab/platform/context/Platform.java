package dev.trimtab.platform.context;

import dev.trimtab.core.model.Failure;
import dev.trimtab.platform.cluster.Source;
import dev.trimtab.platform.pipeline.Timers;
import dev.trimtab.platform.threads.Fatal;
import dev.trimtab.platform.threads.Pulse;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.quarkus.arc.Unremovable;
import io.quarkus.scheduler.Scheduled;
import io.quarkus.scheduler.Scheduler;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanContainer;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** What Quarkus provides. Everything else is built by hand from it, so the rest of the code knows no container. */
@Singleton
@Unremovable
public final class Platform implements Timers {
    private static final Logger LOG = Logger.getLogger(Platform.class);

    private final Instance<KubernetesClient> client;
    private final Instance<Operator> operator;
    private final BeanContainer beans;
    private final Vertx vertx;
    private final Router http;
    private final PrometheusMeterRegistry prometheus;
    private final Scheduler scheduler;
    private final ServingCheck readiness;

    Platform(
            Instance<KubernetesClient> client,
            Instance<Operator> operator,
            BeanContainer beans,
            Vertx vertx,
            Router http,
            PrometheusMeterRegistry prometheus,
            Scheduler scheduler,
            @Readiness ServingCheck readiness) {
        this.client = client;
        this.operator = operator;
        this.beans = beans;
        this.vertx = vertx;
        this.http = http;

        this.prometheus = prometheus;
        this.scheduler = scheduler;
        this.readiness = readiness;
    }

    public KubernetesClient client() {
        return client.get();
    }

    /** Not its proxy, whose constructor builds a second client from the environment, and fails on some NO_PROXY values. */
    public Operator operator() {
        Bean<Operator> bean = operator.getHandle().getBean();
        return beans.getContext(bean.getScope()).get(bean, beans.createCreationalContext(bean));
    }

    public Vertx vertx() {
        return vertx;
    }

    /** The routes of {@code --http-port}. */
    public Router http() {
        return http;
    }

    /** Not Quarkus's composite registry, which would hold each of thousands of series a second time. */
    public MeterRegistry metrics() {
        return prometheus;
    }

    /** Every series, as Prometheus reads them. */
    public String scrape() {
        return prometheus.scrape();
    }

    /** Until this is called, {@code /q/health/ready} fails. */
    public void readyWhen(Source source) {
        readiness.follow(source);
    }

    @Override
    public void every(String name, Duration interval, Runnable job) {
        scheduler
                .newJob(name)
                .setInterval(interval.toString())
                .setConcurrentExecution(Scheduled.ConcurrentExecution.SKIP)
                .setTask(_ -> {
                    try {
                        Pulse.during("the " + name + " job", Pulse.SHORT, job);
                    } catch (Error e) {
                        Fatal.ifError(e);
                        throw e;
                    } catch (RuntimeException e) {
                        LOG.warnf(
                                "The %s job failed and will run again: %s",
                                name, e instanceof Failure ? e.getMessage() : e);
                        LOG.debug("Its failure", e);
                    }
                })
                .schedule();
    }
}
