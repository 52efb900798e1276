package dev.trimtab.platform.reporting;

import com.google.common.base.CharMatcher;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import org.jboss.logging.Logger;

/** Writes each new Decision as one log line. A hold that is no Event shows only with {@code --verbose}. */
public final class DecisionLog {
    private static final Logger LOG = Logger.getLogger(DecisionLog.class);

    private DecisionLog() {}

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
