package dev.trimtab.platform.reporting.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Metadata;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jboss.logging.Logger;

/** Keeps the history in ConfigMaps: one for the recent Decisions, and one for each shelf of the archive. */
public final class DecisionStore implements Runnable {
    public static final String CONFIG_MAP = "trimtab-decisions";

    private static final Logger LOG = Logger.getLogger(DecisionStore.class);
    private static final String FORMAT = "1";
    private static final String RECENT = "recent.gz";

    private final DecisionHistory history;
    private final ApiServer api;
    private final Writes writes;
    private final String namespace;
    private final InstantSource clock;
    private boolean restored;
    private String lastProblem = "";

    public DecisionStore(DecisionHistory history, ApiServer api, Writes writes, String namespace, InstantSource clock) {
        this.history = history;
        this.api = api;
        this.writes = writes;
        this.namespace = namespace;
        this.clock = clock;
    }

    /** Ends a period. It writes nothing until it has read what is there, and then only what has changed. */
    @Override
    public synchronized void run() {
        String problem = "";
        try {
            if (!restored) {
                read();
                restored = true;
            }
        } catch (Failure e) {
            problem = String.valueOf(e.getMessage());
        }
        history.close(clock.instant());
        problem = restored ? write(history.takeUnsaved()) : problem;
        if (!problem.isEmpty() && !problem.equals(lastProblem)) {
            LOG.warnf("Past Decisions are kept only in memory: %s", problem);
        }
        lastProblem = problem;
    }

    private void read() {
        Optional<DecisionBlock> recent = Optional.of(stored(key(-1)).path(RECENT))
                .filter(JsonNode::isTextual)
                .flatMap(text -> DecisionBlock.read("_.notable.0.0", text.asText()));
        Map<Integer, List<DecisionBlock>> shelves = new HashMap<>();
        for (int shelf = 0; shelf < DecisionArchive.SHELVES; shelf++) {
            shelves.put(
                    shelf,
                    stored(key(shelf))
                            .propertyStream()
                            .flatMap(block -> DecisionBlock.read(
                                    block.getKey(), block.getValue().asText())
                                    .stream())
                            .toList());
        }
        history.restore(shelves, recent);
    }

    private JsonNode stored(Key key) {
        Reply reply = api.get(Kind.CONFIG_MAP, key);
        if (!reply.ok() && !reply.notFound()) {
            throw new Failure("cannot read ConfigMap " + key + ": " + reply.problem());
        }
        if (!reply.body().at("/data/format").asText(FORMAT).equals(FORMAT)) {
            throw new Failure("ConfigMap " + key + " is in a format other than " + FORMAT + ", and is left as it is");
        }
        return reply.body().path("binaryData");
    }

    /** The shelves go first, so that a crash in between repeats Decisions and loses none. */
    private String write(DecisionHistory.Unsaved unsaved) {
        Map<Key, Map<String, String>> due = new LinkedHashMap<>();
        unsaved.shelves()
                .forEach((shelf, blocks) -> due.put(
                        key(shelf),
                        IntStream.range(0, blocks.size())
                                .boxed()
                                .collect(Collectors.toMap(
                                        n -> blocks.get(n).name(n),
                                        n -> blocks.get(n).base64()))));
        unsaved.recent().ifPresent(block -> due.put(key(-1), Map.of(RECENT, block.base64())));
        for (Map.Entry<Key, Map<String, String>> each : due.entrySet()) {
            WriteResult outcome = writes.apply(
                    Kind.CONFIG_MAP,
                    Json.tree(Metadata.configMap(each.getKey())
                            .addToData("format", FORMAT)
                            .addToBinaryData(each.getValue())
                            .build()),
                    true);
            if (!outcome.done()) {
                history.stillUnsaved(unsaved);
                return outcome instanceof WriteResult.Failed
                        ? "cannot write ConfigMap " + each.getKey() + ": " + outcome.problem()
                        : "";
            }
        }
        return "";
    }

    /** That of the recent Decisions for -1. */
    private Key key(int shelf) {
        return new Key(namespace, shelf < 0 ? CONFIG_MAP : CONFIG_MAP + "-" + (shelf + 1));
    }
}
