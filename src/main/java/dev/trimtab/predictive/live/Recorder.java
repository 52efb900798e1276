package dev.trimtab.predictive.live;

import dev.trimtab.cluster.Informer;
import dev.trimtab.model.BadInput;
import dev.trimtab.model.Table;
import dev.trimtab.model.Usage;
import dev.trimtab.predictive.Metric;
import dev.trimtab.predictive.live.objects.Ihpa;
import dev.trimtab.predictive.live.objects.Provider;
import dev.trimtab.predictive.source.Subject;
import dev.trimtab.predictive.source.embedded.EmbeddedSource;
import dev.trimtab.prometheus.QueryFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jboss.logging.Logger;

/** Feeds the embedded provider with each poll of the metrics API, and has it save. */
public final class Recorder {
    private static final Logger LOG = Logger.getLogger(Recorder.class);

    private final Informer<Ihpa> ihpas;
    private final Table<Ihpa>.Index<Provider> recording;
    private final EmbeddedSource embedded;

    public Recorder(Informer<Ihpa> ihpas, EmbeddedSource embedded) {
        this.ihpas = ihpas;
        this.recording = ihpas.table()
                .index(ihpa -> ihpa.order().provider() instanceof Provider.Embedded chosen ? chosen : null);
        this.embedded = embedded;
    }

    public boolean needsUsage() {
        return !recording.values().isEmpty();
    }

    public void record(Usage usage) {
        if (ihpas.synced()) {
            embedded.record(usage, subjects());
        }
    }

    public void save(Instant now) {
        subjects().forEach((subject, kept) -> {
            try {
                embedded.save(subject, now.minus(kept));
            } catch (QueryFailure | BadInput e) {
                LOG.warnf("The history of %s stays in memory for now: %s", subject.owner(), e.getMessage());
            }
        });
    }

    private Map<Subject, Duration> subjects() {
        Map<Subject, Duration> subjects = new HashMap<>();
        for (Ihpa ihpa : recording.get(new Provider.Embedded())) {
            ihpa.order().twins().stream()
                    .filter(twin -> twin.metric().type() != Metric.Type.EXTERNAL)
                    .forEach(twin -> subjects.put(
                            ihpa.order().subject(twin),
                            twin.estimation()
                                    .training()
                                    .forecaster()
                                    .seasonality()
                                    .usedHistory()));
        }
        return subjects;
    }
}
