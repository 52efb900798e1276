package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.trimtab.core.coordination.SurgeMark;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Fields;
import dev.trimtab.platform.serving.Endpoint;
import dev.trimtab.scaler.predictive.live.children.Children;
import dev.trimtab.scaler.predictive.live.external.ApiServiceObject;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.vertical.live.WebhookRegistration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Removes what would harm a cluster in which Trimtab no longer runs. One object's failure stops no other. */
public final class Cleanup {
    private static final int ATTEMPTS = 8;

    public record Options(boolean dryRun, boolean force, boolean toHpas) {}

    private final ApiServer api;
    private final Writes writes;
    private final Options options;
    private final Consumer<String> say;
    private final List<JsonNode> hpas = new ArrayList<>();
    private int changes;
    private int failures;

    public Cleanup(ApiServer api, Writes writes, Options options, Consumer<String> say) {
        this.api = api;
        this.writes = writes;
        this.options = options;
        this.say = say;
    }

    /** Throws {@link Failure} if Trimtab is running, or if something is left that should have gone. */
    public void run(InstantSource clock) {
        Leases.live(api, Endpoint.NAME, clock).ifPresent(this::stillRunning);
        // The twins go before the API that serves them.
        each(Query.all(Kind.HPA).withLabels(Children.LABEL), Leftovers::ofHpa);
        each(Query.named(PredictiveKinds.API_SERVICE, ApiServiceObject.KEY), Leftovers::ofApiService);
        each(Query.named(Kind.SERVICE, Key.clusterWide(Endpoint.EXTERNAL_SERVICE)), Leftovers::ofLabelled);
        each(Query.named(Kind.MUTATING_WEBHOOKS, WebhookRegistration.KEY), Leftovers::ofLabelled);
        Supplier<Boolean> upstreamLive =
                Suppliers.memoize(() -> RunningPrograms.clusterAutoscalerMayRun(api, clock.instant()));
        each(Query.all(Kind.NODE), node -> Leftovers.ofNode(node, upstreamLive::get, options.force()));
        each(Query.all(Kind.POD).withLabels("!" + SurgeMark.LABEL), Leftovers::ofPod);
        handBack(clock.instant());
        if (failures > 0) {
            throw new Failure(
                    "not everything was cleaned up (failures: " + failures + "); it is safe to run this again");
        }
        say.accept(
                changes == 0
                        ? "Nothing to clean up."
                        : (options.dryRun() ? "Nothing was written. Objects to clean up: " : "Objects cleaned up: ")
                                + changes);
    }

    private void handBack(Instant now) {
        if (options.toHpas()) {
            hpas.addAll(list(Query.all(Kind.HPA), _ -> true));
        }
        each(
                Query.all(Kind.HORIZONTAL_SCALER),
                scaler -> Optional.of(
                        options.toHpas()
                                ? HandBack.asHpa(scaler, hpas)
                                : HandBack.unserved(Kind.HORIZONTAL_SCALER, scaler, now)));
        each(Query.all(Kind.RESIZE_POLICY), policy -> Optional.of(HandBack.unserved(Kind.RESIZE_POLICY, policy, now)));
    }

    private void stillRunning(Key lease) {
        String problem = "Lease " + lease + " is live, so Trimtab is running and would put everything back";
        if (!options.force() && !options.dryRun()) {
            throw new Failure(problem + "; stop it first, or give --force");
        }
        say.accept(problem + ".");
    }

    private void each(Query query, Function<JsonNode, Optional<CleanupStep>> plan) {
        list(query, object -> plan.apply(object).isPresent())
                .forEach(object -> clean(query.kind(), object, plan, ATTEMPTS));
    }

    private List<JsonNode> list(Query query, Predicate<JsonNode> keep) {
        List<JsonNode> objects = new ArrayList<>();
        Reply reply = api.list(query, object -> {
            if (keep.test(object)) {
                objects.add(object);
            }
        });
        if (!reply.ok() && !reply.notFound()) {
            failed("list " + query.kind(), reply.problem());
        }
        return objects;
    }

    private void clean(Kind kind, JsonNode object, Function<JsonNode, Optional<CleanupStep>> plan, int attempts) {
        Key key = Fields.key(object);
        String name = kind.kind() + " " + key;
        CleanupStep step = plan.apply(object).orElse(null);
        if (step == null) {
            return;
        }
        if (step instanceof CleanupStep.Leave) {
            say.accept(describe(name, step));
            return;
        }
        WriteResult outcome = options.dryRun() ? new WriteResult.Done(object) : carryOut(kind, object, step);
        if (outcome.done()) {
            changes++;
            say.accept(describe(name, step));
        } else if (outcome.failedWith(409) && attempts > 1) {
            Reply again = api.get(kind, key);
            if (again.ok()) {
                clean(kind, again.body(), plan, attempts - 1);
            } else if (!again.notFound()) {
                failed("read " + name, again.problem());
            }
        } else if (!outcome.failedWith(404)) {
            failed("clean up " + name, outcome.problem());
        }
    }

    private WriteResult carryOut(Kind kind, JsonNode object, CleanupStep step) {
        Key key = Fields.key(object);
        return switch (step) {
            case CleanupStep.Edit edit -> writes.patch(kind, key, edit.patch());
            case CleanupStep.EditStatus edit -> writes.patch(kind, key, "status", edit.patch());
            case CleanupStep.Delete _ -> writes.delete(kind, key, Fields.uid(object));
            case CleanupStep.Replace(Kind successorKind, JsonNode successor) -> {
                WriteResult created = writes.create(successorKind, successor);
                if (!created.done()) {
                    yield created;
                }
                hpas.add(successor);
                yield writes.delete(kind, key, Fields.uid(object));
            }
            case CleanupStep.Leave(String why) -> new WriteResult.Withheld(why);
        };
    }

    private String describe(String name, CleanupStep step) {
        boolean dry = options.dryRun();
        return switch (step) {
            case CleanupStep.Edit edit -> (dry ? "Would change " : "Changed ") + name + ": " + edit.what();
            case CleanupStep.EditStatus edit -> (dry ? "Would change " : "Changed ") + name + ": " + edit.what();
            case CleanupStep.Delete _ -> (dry ? "Would delete " : "Deleted ") + name;
            case CleanupStep.Replace replace ->
                (dry ? "Would replace " : "Replaced ") + name + " by a "
                        + replace.kind().kind() + " of that name";
            case CleanupStep.Leave(String why) -> "Left " + name + ": " + why;
        };
    }

    private void failed(String what, String why) {
        failures++;
        say.accept("Could not " + what + ": " + why);
    }
}
