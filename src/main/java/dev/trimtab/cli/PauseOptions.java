package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.coordination.WorkloadPause;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.Workload;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.WriteResult;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Workloads;
import dev.trimtab.platform.reporting.explain.Subjects;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code pause} and {@code resume} are about: the cluster, or one workload. */
@RegisterForReflection
final class PauseOptions {

    @Parameters(
            arity = "0..2",
            paramLabel = "KIND/NAME",
            description =
                    "A workload, or its scaler object, as for kubectl: deploy/web, hs/web. Otherwise the whole cluster.")
    List<String> object = new ArrayList<>();

    @Option(
            names = {"-n", "--namespace"},
            description = "The object's namespace. Without an object, where to look for Trimtab first.")
    @Nullable
    String namespace;

    @Option(names = "--trimtab-namespace", description = "Where Trimtab's Lease lives. Otherwise it is looked for.")
    @Nullable
    String ownNamespace;

    @Option(
            names = "--wait",
            arity = "0..1",
            defaultValue = "true",
            fallbackValue = "true",
            description = "Succeed only once the leader has taken the change up.")
    boolean confirm = true;

    boolean wholeCluster() {
        return object.isEmpty();
    }

    /** Empty under {@code --wait=false}. */
    Optional<Leader> leader(ApiServer api) {
        return confirm ? Optional.of(Leader.find(api, likelyNamespace(), ownNamespace != null)) : Optional.empty();
    }

    String ownNamespace(Optional<Leader> leader) {
        return leader.map(found -> found.lease().namespace()).orElseGet(this::likelyNamespace);
    }

    /** Reads the workload that is named, or that the named scaler object targets. */
    Workload workload(ClusterOptions.Session session) {
        String[] parts = String.join("/", object).split("/", 2);
        if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            throw new BadInput("'" + String.join(" ", object) + "' is not KIND/NAME, such as deploy/web");
        }
        return workload(
                session.api(),
                Subjects.identify(
                        parts[0],
                        Objects.requireNonNullElse(
                                namespace, session.connection().namespace()),
                        parts[1]),
                true);
    }

    /** Sets both annotations. A null removes one. */
    static Workload annotate(ApiServer api, Workload workload, @Nullable String paused, @Nullable Integer replicas) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .putObject("annotations")
                .put(WorkloadPause.PAUSED, paused)
                .put(WorkloadPause.REPLICAS, replicas == null ? null : replicas.toString());
        WorkloadKind kind = WorkloadKind.named(workload.ref().kind()).orElseThrow();
        WriteResult outcome =
                ClusterOptions.writes(api).patch(Kind.of(kind), workload.ref().key(), Patch.merge(patch));
        if (!(outcome instanceof WriteResult.Done(JsonNode stored))) {
            throw new Failure("cannot annotate " + workload.ref() + ": " + outcome.problem());
        }
        return Workloads.read(kind, stored);
    }

    private static Workload workload(ApiServer api, Ref.Id id, boolean mayFollow) {
        BadInput unsuited = new BadInput(
                id
                        + " cannot be paused by itself. Name a built-in workload, such as a Deployment, or pause the whole cluster");
        Reply reply = api.get(Subjects.served(id).orElseThrow(() -> unsuited), id.key());
        if (!reply.ok()) {
            throw reply.notFound()
                    ? new BadInput(id + " was not found")
                    : new Failure("cannot read " + id + ": " + reply.problem());
        }
        Optional<Workload> workload = WorkloadKind.named(id.kind()).map(kind -> Workloads.read(kind, reply.body()));
        Ref owner = workload.map(Workload::owner).orElse(null);
        if (owner != null && owner.kind().equals(WorkloadKind.DEPLOYMENT.kind())) {
            throw new BadInput(id + " belongs to " + owner + "; name that");
        }
        return workload.or(() -> Stream.of(
                                "/spec/scaleTargetRef", "/spec/targetRef", "/spec/template/spec/scaleTargetRef")
                        .map(reply.body()::at)
                        .filter(target -> mayFollow && target.isObject())
                        .findFirst()
                        .map(target -> workload(
                                api,
                                new Ref.Id(
                                        target.path("kind").asText(),
                                        new Key(
                                                id.key().namespace(),
                                                target.path("name").asText())),
                                false)))
                .orElseThrow(() -> unsuited);
    }

    private String likelyNamespace() {
        return Objects.requireNonNullElse(
                ownNamespace, wholeCluster() && namespace != null ? namespace : Leader.USUAL_NAMESPACE);
    }
}
