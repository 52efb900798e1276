package dev.trimtab.scaler.predictive.live;

import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Table;
import dev.trimtab.core.model.Usage;
import dev.trimtab.platform.cluster.Informer;
import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.source.Subject;
import dev.trimtab.scaler.predictive.source.embedded.EmbeddedSource;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.Provider;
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
                .index(ihpa -> ihpa.request().provider() instanceof Provider.Embedded chosen ? chosen : null);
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
            ihpa.request().twins().stream()
                    .filter(twin -> twin.metric().type() != ForecastMetric.Type.EXTERNAL)
                    .forEach(twin -> subjects.put(
                            ihpa.request().subject(twin),
                            twin.estimation()
                                    .training()
                                    .forecaster()
                                    .seasonality()
                                    .usedHistory()));
        }
        return subjects;
    }
}
