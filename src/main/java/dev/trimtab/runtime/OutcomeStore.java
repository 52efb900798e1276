package dev.trimtab.runtime;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.coordination.Disruptions;
import dev.trimtab.core.coordination.Expectation;
import dev.trimtab.core.coordination.Outcomes;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Cluster;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.threads.FairQueue;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.time.DateTimeException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link Outcomes} and the charges of {@link Disruptions} in a ConfigMap, so that the next leader repeats no action that has just failed, and knows which pods are out of service. */
public final class OutcomeStore implements Runnable {
    public static final String CONFIG_MAP = "trimtab-outcomes";

    private static final Logger LOG = Logger.getLogger(OutcomeStore.class);

    /** Of each kind of entry, so many are stored, which stays well below a ConfigMap's limit. */
    private static final int MOST_STORED = 400;

    private record Stored(Outcomes.Saved outcomes, List<Disruptions.Charge> charges) {}

    private final Cluster cluster;
    private final Disruptions disruptions;
    private final Writes writes;
    private final Key key;
    private final Outcomes outcomes;
    private final InstantSource clock;

    /** Null until the last leader's has been read. */
    private @Nullable Stored stored;

    private String lastProblem = "";

    OutcomeStore(
            Cluster cluster,
            Writes writes,
            String namespace,
            Outcomes outcomes,
            Disruptions disruptions,
            InstantSource clock) {
        this.cluster = cluster;
        this.disruptions = disruptions;
        this.writes = writes;
        this.key = new Key(namespace, CONFIG_MAP);
        this.outcomes = outcomes;
        this.clock = clock;
    }

    /** Reads until that has worked once, and from then on writes whatever has changed. */
    @Override
    public synchronized void run() {
        String problem = stored == null ? read() : write();
        if (!problem.isEmpty() && !problem.equals(lastProblem)) {
            LOG.warnf(
                    "The outcomes of actions are not kept in ConfigMap %s, so another leader could repeat one that failed: %s",
                    key, problem);
        }
        lastProblem = problem;
    }

    private String read() {
        Reply reply = cluster.api().get(Kind.CONFIG_MAP, key);
        if (!reply.ok() && !reply.notFound()) {
            return reply.problem();
        }
        Stored found = new Stored(new Outcomes.Saved(List.of(), List.of()), List.of());
        try {
            JsonNode data = reply.body().path("data");
            found = new Stored(
                    OutcomesJson.read(Json.MAPPER.readTree(data.path("outcomes").asText(""))),
                    ChargesJson.read(
                            Json.MAPPER.readTree(data.path("disruptions").asText(""))));
        } catch (JsonProcessingException | DateTimeException | IllegalArgumentException e) {
            LOG.warnf("ConfigMap %s is garbled, and will be replaced: %s", key, e.getMessage());
        }
        outcomes.restore(found.outcomes());
        disruptions.restore(found.charges());
        stored = found;
        return "";
    }

    private String write() {
        Outcomes.Saved all = outcomes.save(clock.instant());
        if (cluster.waitingFor().isEmpty()) {
            // Ends the charges that are over.
            var _ = disruptions.available(clock.instant());
        }
        Stored latest = new Stored(
                new Outcomes.Saved(
                        latest(all.open(), Expectation::subject),
                        latest(all.setbacks(), setback -> setback.expectation().subject())),
                latest(disruptions.save(), Disruptions.Charge::pod));
        if (latest.equals(stored)) {
            return "";
        }
        ConfigMap configMap = Metadata.configMap(key)
                .addToData("outcomes", OutcomesJson.write(latest.outcomes()).toString())
                .addToData("disruptions", ChargesJson.write(latest.charges()).toString())
                .build();
        WriteResult outcome = writes.apply(Kind.CONFIG_MAP, Json.tree(configMap), true);
        if (outcome.done()) {
            stored = latest;
        }
        return outcome instanceof WriteResult.Failed ? outcome.problem() : "";
    }

    /** The latest of each namespace in turn, so that one with many entries pushes out none of the others'. */
    static <T> List<T> latest(List<T> all, Function<T, Ref> subject) {
        if (all.size() <= MOST_STORED) {
            return all;
        }
        FairQueue<T> turns = new FairQueue<>(MOST_STORED, MOST_STORED);
        all.reversed().forEach(entry -> turns.add(subject.apply(entry).key().namespace(), entry));
        return Stream.generate(turns::next)
                .limit(MOST_STORED)
                .flatMap(Optional::stream)
                .toList()
                .reversed();
    }
}
