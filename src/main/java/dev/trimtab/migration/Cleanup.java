package dev.trimtab.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.actuation.Outcome;
import dev.trimtab.actuation.Writes;
import dev.trimtab.cluster.ApiServer;
import dev.trimtab.cluster.Kind;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.Reply;
import dev.trimtab.cluster.decode.Fields;
import dev.trimtab.model.Failure;
import dev.trimtab.model.Key;
import dev.trimtab.predictive.live.children.Child;
import dev.trimtab.predictive.live.external.ApiServiceObject;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.serving.Endpoint;
import dev.trimtab.vertical.live.Registration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Removes what would harm a cluster in which Trimtab no longer runs. One object's failure stops no other. */
public final class Cleanup {
    private static final int ATTEMPTS = 8;

    public record Options(boolean dryRun, boolean force) {}

    private final ApiServer api;
    private final Writes writes;
    private final Options options;
    private final Consumer<String> say;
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
        each(Query.all(Kind.HPA).withLabels(Child.LABEL), Leftovers::ofHpa);
        each(Query.named(Kinds.API_SERVICE, ApiServiceObject.KEY), Leftovers::ofApiService);
        each(Query.named(Kind.SERVICE, Key.clusterWide(Endpoint.EXTERNAL_SERVICE)), Leftovers::ofLabelled);
        each(Query.named(Kind.MUTATING_WEBHOOKS, Registration.KEY), Leftovers::ofLabelled);
        boolean upstreamLive = Leases.live(api, "cluster-autoscaler", clock).isPresent();
        each(Query.all(Kind.NODE), node -> Leftovers.ofNode(node, upstreamLive, options.force()));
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

    private void stillRunning(Key lease) {
        String problem = "Lease " + lease + " is live, so Trimtab is running and would put everything back";
        if (!options.force() && !options.dryRun()) {
            throw new Failure(problem + "; stop it first, or give --force");
        }
        say.accept(problem + ".");
    }

    private void each(Query query, Function<JsonNode, Optional<Step>> plan) {
        List<JsonNode> objects = new ArrayList<>();
        Reply reply = api.list(query, object -> {
            if (plan.apply(object).isPresent()) {
                objects.add(object);
            }
        });
        if (!reply.ok()) {
            failed("list " + query.kind(), reply.problem());
        }
        objects.forEach(object -> clean(query.kind(), object, plan, ATTEMPTS));
    }

    private void clean(Kind kind, JsonNode object, Function<JsonNode, Optional<Step>> plan, int attempts) {
        Key key = Fields.key(object);
        String name = kind.kind() + " " + key;
        Step step = plan.apply(object).orElse(null);
        if (step == null) {
            return;
        }
        if (step instanceof Step.Leave(String why)) {
            say.accept("Left " + name + ": " + why);
            return;
        }
        Outcome outcome = options.dryRun()
                ? new Outcome.Done(object)
                : step instanceof Step.Edit edit
                        ? writes.patch(kind, key, edit.patch())
                        : writes.delete(kind, key, Fields.uid(object));
        if (outcome.done()) {
            changes++;
            say.accept(
                    step instanceof Step.Edit edit
                            ? (options.dryRun() ? "Would change " : "Changed ") + name + ": " + edit.what()
                            : (options.dryRun() ? "Would delete " : "Deleted ") + name);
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

    private void failed(String what, String why) {
        failures++;
        say.accept("Could not " + what + ": " + why);
    }
}
