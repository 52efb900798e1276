package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.platform.cluster.decode.Views;
import dev.trimtab.platform.incumbent.Credibility;
import dev.trimtab.platform.incumbent.Heartbeat;
import dev.trimtab.platform.incumbent.HpaStatusWriters;
import dev.trimtab.platform.incumbent.IncumbentEvidence;
import dev.trimtab.scaler.vertical.spec.Vpa;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which of upstream's programs run now, by the rules with which the controller stands down. */
final class RunningPrograms {
    private final ApiServer api;
    private final Instant now;
    private final List<IncumbentEvidence> sightings = new ArrayList<>();

    RunningPrograms(ApiServer api, Instant now) {
        this.api = api;
        this.now = now;
    }

    /** Also if the pods cannot be listed. */
    static boolean clusterAutoscalerMayRun(ApiServer api, Instant now) {
        RunningPrograms census = new RunningPrograms(api, now);
        return !api.list(Query.all(Kind.POD).without(Views.UNREAD), pod -> census.see(Kind.POD, pod))
                        .ok()
                || census.credible().anyMatch(sighting -> sighting.program() == UpstreamProgram.CLUSTER_AUTOSCALER);
    }

    void see(Kind kind, JsonNode object) {
        try {
            if (kind.equals(Kind.POD)) {
                IncumbentEvidence.in(Pods.read(object), now).forEach(sightings::add);
            }
        } catch (RuntimeException _) {
            // The controller's view also leaves out a pod that it cannot read.
        }
    }

    private Stream<IncumbentEvidence> credible() {
        for (Heartbeat.Source source : Heartbeat.Source.USUAL) {
            api.list(source.query(), object -> source.read(object).sighting(now).ifPresent(sightings::add));
        }
        Credibility credibility = new Credibility(api, Set.of());
        return sightings.stream().filter(sighting -> credibility.believes(sighting, now));
    }

    List<String> running() {
        Stream<String> programs = credible()
                .flatMap(sighting -> sighting
                        .replacedBy(Vpa.DEFAULT_RECOMMENDER)
                        .map(scaler -> sighting + ". The " + scaler.label() + " scaler stands down for it.")
                        .stream());
        return Stream.concat(programs, hpaController().stream()).toList();
    }

    private Optional<String> hpaController() {
        List<HpaStatusWriters> writers = new ArrayList<>();
        api.list(HpaStatusWriters.QUERY, object -> writers.add(HpaStatusWriters.read(object)));
        return HpaStatusWriters.latestForeign(writers)
                .filter(foreign -> writers.stream().noneMatch(each -> each.own().isAfter(foreign.time())))
                .map(foreign -> foreign + ". With --own-hpas, Trimtab leaves HPAs to it for as long as it goes on.");
    }
}
