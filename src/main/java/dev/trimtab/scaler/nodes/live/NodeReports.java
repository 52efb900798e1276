package dev.trimtab.scaler.nodes.live;

import com.google.common.base.CharMatcher;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Node;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.reporting.EventWriter;
import dev.trimtab.platform.reporting.Journal;
import dev.trimtab.scaler.nodes.NodesPlan;
import dev.trimtab.scaler.nodes.drain.DrainReason;
import dev.trimtab.scaler.nodes.health.ClusterState;
import dev.trimtab.scaler.nodes.health.GroupState;
import dev.trimtab.scaler.nodes.health.HealthReason;
import dev.trimtab.scaler.nodes.scaledown.KeepReason;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Shows what passes and drains decide: in the journal, the metrics, the status ConfigMap, its Events and the log. */
public final class NodeReports implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(NodeReports.class);

    private static final Duration BETWEEN_LEADERS = Duration.ofMinutes(2);

    private final Journal journal;
    private final NodeMetrics metrics;
    private final StaleDecisions answers;
    private final @Nullable StatusConfigMap status;
    private final EventWriter events;
    private final BackgroundWrites chores;

    /** Those of the last pass; null before the first. */
    private @Nullable Set<String> members;

    public NodeReports(
            Journal journal,
            ClusterView view,
            NodeMetrics metrics,
            Writes writes,
            @Nullable Key statusKey,
            Executor workers) {
        this.journal = journal;
        this.metrics = metrics;
        this.answers = new StaleDecisions(journal, view);
        this.status = statusKey == null || journal.observing(Scaler.NODES)
                ? null
                : new StatusConfigMap(writes.background(), statusKey);
        this.events = new EventWriter(writes.background());
        this.chores = new BackgroundWrites(workers);
        if (status != null) {

            journal.onNotice(this::echo);
        }
    }

    /** All but the journalling, which is the pipeline's. */
    public void pass(NodesPlan plan, Predicate<String> draining, Instant now) {
        metrics.show(plan, now);
        if (!journal.observing(Scaler.NODES)) {
            plan.decisions().forEach(metrics::count);
        }
        Set<String> groups =
                plan.status().cluster().groups().stream().map(GroupState::id).collect(Collectors.toSet());
        answers.follow(plan.decisions(), groups, draining);
        noteArrivals(plan.status().cluster(), now);
        StatusConfigMap configMap = status;
        if (configMap != null) {
            chores.submit("The status ConfigMap", () -> configMap.write(plan.status(), now));
        }
        if (LOG.isDebugEnabled()) {
            // Cluster Autoscaler says these in every pass, and its users search the latest lines for them.
            plan.decisions().stream()
                    .filter(decision -> decision.reason() instanceof KeepReason)
                    .forEach(decision -> LOG.debug(CharMatcher.javaIsoControl().replaceFrom(decision.message(), ' ')));
        }
    }

    /** A new leader also notes the nodes that may have come while there was none. */
    private void noteArrivals(ClusterState cluster, Instant now) {
        Set<String> before = members;
        Set<String> present = new HashSet<>();
        for (GroupState group : cluster.groups()) {
            for (Node node : group.nodes()) {
                present.add(node.name());
                if (before == null
                        ? node.created().plus(BETWEEN_LEADERS).isAfter(now)
                        : !before.contains(node.name())) {
                    journal.note(Decision.of(
                                    node.created(),
                                    Scaler.NODES,
                                    node.ref(),
                                    Action.CHECK,
                                    HealthReason.NODE_JOINED,
                                    "Node " + node.name() + " has joined group " + group.id())
                            .with("group", group.id())
                            .onTopic("arrival"));
                }
            }
        }
        members = present;
    }

    public void stoodDown(Decision decision) {
        answers.follow(List.of(decision), Set.of(), _ -> false);
    }

    /** For what happens between passes. */
    public void record(List<Decision> decisions) {
        journal.record(decisions);
        decisions.forEach(answers::note);
        decisions.forEach(metrics::count);
    }

    @Override
    public void close() {
        events.close();
        if (status != null) {
            status.delete();
        }
    }

    /** Groups are no objects, so their Events go on the status ConfigMap, and so does the start of each removal. */
    private void echo(Decision decision) {
        boolean removal = decision.action() == Action.DRAIN;
        if (status != null
                && decision.scaler() == Scaler.NODES
                && (removal || decision.subject().apiVersion().isEmpty())) {
            Reason reason = removal && "0".equals(decision.facts().get("pods"))
                    ? DrainReason.SCALE_DOWN_EMPTY
                    : decision.reason();
            Decision copy = Decision.of(
                    decision.time(), Scaler.NODES, status.ref(), decision.action(), reason, decision.message());
            events.offer(decision.notice() == Decision.Notice.WARNING ? copy.asWarning() : copy.asEvent());
        }
    }
}
