package dev.trimtab.runtime;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.coordination.Outcomes;
import dev.trimtab.model.Key;
import java.time.DateTimeException;
import java.time.InstantSource;
import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link Outcomes} in a ConfigMap, so that the next leader repeats no action that has just failed. */
public final class OutcomeStore implements Runnable {
    public static final String CONFIG_MAP = "trimtab-outcomes";

    private static final Logger LOG = Logger.getLogger(OutcomeStore.class);

    /** Of each kind of entry, the latest so many are stored, which stays well below a ConfigMap's limit. */
    private static final int MOST_STORED = 400;

    private final ApiServer api;
    private final Writes writes;
    private final Key key;
    private final Outcomes outcomes;
    private final InstantSource clock;

    /** Null until the last leader's has been read. */
    private Outcomes.@Nullable Saved stored;

    private String lastProblem = "";

    OutcomeStore(ApiServer api, Writes writes, String namespace, Outcomes outcomes, InstantSource clock) {
        this.api = api;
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
        Reply reply = api.get(Kind.CONFIG_MAP, key);
        if (!reply.ok() && !reply.notFound()) {
            return reply.problem();
        }
        Outcomes.Saved found = new Outcomes.Saved(List.of(), List.of());
        try {
            found = OutcomesJson.read(
                    Json.MAPPER.readTree(reply.body().at("/data/outcomes").asText("")));
        } catch (JsonProcessingException | DateTimeException | IllegalArgumentException e) {
            LOG.warnf("ConfigMap %s is garbled, and will be replaced: %s", key, e.getMessage());
        }
        outcomes.restore(found);
        stored = found;
        return "";
    }

    private String write() {
        Outcomes.Saved all = outcomes.save(clock.instant());
        Outcomes.Saved latest = new Outcomes.Saved(latest(all.open()), latest(all.setbacks()));
        if (latest.equals(stored)) {
            return "";
        }
        ObjectNode configMap = Kind.CONFIG_MAP.blank(key);
        configMap.putObject("data").put("outcomes", OutcomesJson.write(latest).toString());
        Outcome outcome = writes.apply(Kind.CONFIG_MAP, configMap, true);
        if (outcome.done()) {
            stored = latest;
        }
        return outcome instanceof Outcome.Failed ? outcome.problem() : "";
    }

    private static <T> List<T> latest(List<T> all) {
        return all.subList(Math.max(0, all.size() - MOST_STORED), all.size());
    }
}
