package dev.trimtab.scaler.nodes.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.context.ScalerContext;
import dev.trimtab.scaler.nodes.buffer.Buffer;
import dev.trimtab.scaler.nodes.buffer.Buffers;
import dev.trimtab.scaler.nodes.spec.BufferSpecs;
import java.time.Instant;
import java.util.List;

/** Renews the buffers' expected pods before a plan, so that a new leader never plans without them, and writes their status. */
final class BufferPass {
    private final BufferWatch watch;
    private final Buffers policy;
    private final Writes writes;
    private final BackgroundWrites background;

    BufferPass(ScalerContext context, Buffers.Config config, BufferWatch watch, Runnable planDue) {
        this.watch = watch;
        this.policy = new Buffers(
                config,
                context.cluster().view(),
                watch.templates().table(),
                context.coordination().expectations());
        this.writes = context.writes().background();
        this.background = new BackgroundWrites(context.pipelines().workers());
        context.warnOfUnreadable(Scaler.NODES, watch.buffers());
        watch.buffers().listen(change -> {
            if (change.after() == null) {
                context.journal().forget(change.latest().ref().id());
            }
            if (change.alters(Buffer::request) || !config.controller()) {
                planDue.run();
            }
        });
    }

    List<Decision> run(Instant now) {
        List<Buffers.Verdict> verdicts = policy.renew(watch.buffers().all(), now);
        for (Buffers.Verdict verdict : verdicts) {
            Buffer.State status = verdict.status();
            Ref ref = verdict.buffer().ref();
            if (status != null
                    && !status.equals(verdict.buffer().status())
                    && writes.refusal().isEmpty()) {
                background.submit("The status of " + ref, () -> write(ref, status));
            }
        }
        return verdicts.stream().map(Buffers.Verdict::decision).toList();
    }

    private void write(Ref buffer, Buffer.State state) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", buffer.uid());
        patch.putObject("status")
                .putNull("podTemplateRef")
                .putNull("podTemplateGeneration")
                .setAll((ObjectNode) Json.tree(BufferSpecs.write(state)));
        WriteResult outcome = writes.patch(Kind.CAPACITY_BUFFER, buffer.key(), "status", Patch.merge(patch));
        if (outcome instanceof WriteResult.Failed && !outcome.failedWith(404)) {
            throw new Failure(outcome.problem());
        }
    }
}
