package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodSpec;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.vertical.spec.StartupBoost;
import dev.trimtab.scaler.vertical.spec.VerticalReason;
import dev.trimtab.scaler.vertical.updater.Command;
import java.time.Instant;
import java.util.Optional;

/** Carries out the updater's commands. */
record Commands(Writes writes, Brakes brakes, ClusterView view) {

    /** A plan's commands go one after another, so a pause may have come since it was made. */
    Command.Result carryOut(Command command, Instant now) {
        Optional<Brakes.Brake> brake =
                brakes.engagedFor(WorkloadPause.of(view, command.pod(), now)).filter(_ -> !command.harmless());
        if (brake.isPresent()) {
            return new Command.Result.Failed(brake.get().message(), brake.get().reason());
        }
        return switch (command) {
            case Command.Evict(Pod pod, PodSpec _, String _, SurgeMark surge) ->
                resultOf(surge == null ? writes.evict(pod, null) : writes.surge(pod, surge), true);
            case Command.Resize resize -> resize(resize);
        };
    }

    private Command.Result resize(Command.Resize command) {
        Pod pod = command.pod();
        boolean changes = !command.spec().running().equals(pod.spec().running());
        if (changes) {
            Command.Result result =
                    resultOf(writes.patch(Kind.POD, pod.key(), "resize", PodPatch.resize(pod, command.spec())), false);
            if (!(result instanceof Command.Result.Done)) {
                return result;
            }
        }
        ObjectNode patch = Json.object();
        ObjectNode annotations =
                patch.putObject("metadata").put("uid", pod.uid()).putObject("annotations");
        if (changes && !pod.annotations().containsKey("vpaInPlaceUpdated")) {
            annotations.put("vpaInPlaceUpdated", "true");
        }
        pod.annotations().keySet().stream()
                .filter(name -> command.endsBoost() && name.startsWith(StartupBoost.ANNOTATION_PREFIX))
                .forEach(annotations::putNull);
        if (annotations.isEmpty()) {
            return Command.Result.DONE;
        }
        WriteResult annotated = writes.patch(Kind.POD, pod.key(), Patch.merge(patch));
        return changes ? Command.Result.DONE : resultOf(annotated, false);
    }

    private static Command.Result resultOf(WriteResult outcome, boolean eviction) {
        if (!(outcome instanceof WriteResult.Failed(Reply reply))) {
            return outcome.done() ? Command.Result.DONE : new Command.Result.Withheld();
        }
        if (eviction && reply.code() == 429 && reply.problem().contains("disruption budget")) {
            return new Command.Result.Failed(reply.problem(), CommonReason.POD_DISRUPTION_BUDGET);
        }
        // A 409 is no proof that the pod has gone: the API server also gives it when it loses a race for the budget.
        if (eviction && reply.notFound()) {
            return new Command.Result.Failed("it has gone already", VerticalReason.AWAITING_REPLACEMENT);
        }
        boolean passing = reply.code() / 100 != 4 || reply.conflict() || reply.code() == 429;
        return passing
                ? new Command.Result.Failed(reply.problem(), VerticalReason.WRITE_REFUSED)
                : new Command.Result.Refused(
                        reply.problem(),
                        reply.body()
                                .at("/details/causes")
                                .findValuesAsText("reason")
                                .contains("NodeCapacity"));
    }
}
