package dev.trimtab.platform.reporting;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.platform.cluster.decode.Json;
import java.util.List;
import org.jboss.logging.Logger;

/** Writes each new Decision as one log line. A hold that is no Event shows only with {@code --verbose}. */
public final class DecisionLog {
    private static final Logger LOG = Logger.getLogger(DecisionLog.class);

    private DecisionLog() {}

    /** For {@code --logging-format=json}: every Decision with its facts, as one object a line, beside the log's own. */
    public static void writeJson(Decision decision, boolean observed) {
        ObjectNode line = Json.object()
                .put("timestamp", decision.time().toString())
                .put("level", decision.notice() == Decision.Notice.WARNING ? "WARN" : "INFO");
        line.setAll((ObjectNode) Json.tree(DecisionJson.of(0, decision)));
        System.err.writeBytes(
                (line.put("observed", observed).remove(List.of("sequence", "link")) + "\n").getBytes(UTF_8));
    }

    public static void write(Decision decision, boolean observed) {
        boolean routine = decision.action() == Action.HOLD && !(decision.reason() instanceof CommonReason);
        Logger.Level level = switch (decision.notice()) {
            case WARNING -> Logger.Level.WARN;
            case NORMAL -> Logger.Level.INFO;
            case NONE -> routine ? Logger.Level.DEBUG : Logger.Level.INFO;
        };
        // Messages quote users' text, which must not start a line of its own.
        LOG.logf(
                level,
                "[%s] %s: %s (%s)",
                decision.scaler().label() + (observed ? ", observed only" : ""),
                decision.subject(),
                CharMatcher.javaIsoControl().replaceFrom(decision.message(), ' '),
                decision.reason().code());
    }
}
