package dev.trimtab.platform.incumbent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.trimtab.core.model.UpstreamContainer;
import dev.trimtab.core.model.UpstreamProgram;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Query;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps a tenant from stopping a scaler with a pod or Lease that only has the right name. Where a namespace has
 * RoleBindings, and so may have been handed to somebody, a sign counts only if an account there could really do the
 * program's job. What cannot be found out counts.
 */
public final class Credibility {
    private static final Kind ROLE_BINDING = new Kind("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings");
    private static final Duration REMEMBERED = Duration.ofSeconds(30);
    private static final int MOST_ACCOUNTS = 10;

    /** The account is empty for an object that is no pod. */
    private record Question(UpstreamProgram program, String namespace, String account) {}

    private record Answer(boolean credible, Instant expires) {}

    private final ApiServer api;
    private final Set<String> trusted;
    private final Map<Question, Answer> answers = new HashMap<>();

    /** What is in a trusted namespace, or in {@code kube-system}, always counts. */
    public Credibility(ApiServer api, Set<String> trusted) {
        this.api = api;
        this.trusted = Sets.union(trusted, Set.of("kube-system"));
    }

    /** It may ask the API server. */
    public synchronized boolean believes(IncumbentEvidence sighting, Instant now) {
        UpstreamContainer container = sighting.container();
        Question question = new Question(
                sighting.program(),
                sighting.evidence().key().namespace(),
                container == null ? "" : container.account());
        answers.values().removeIf(answer -> !answer.expires().isAfter(now));
        return trusted.contains(question.namespace())
                || answers.computeIfAbsent(question, _ -> new Answer(credible(question), now.plus(REMEMBERED)))
                        .credible();
    }

    private boolean credible(Question question) {
        List<JsonNode> bindings = new ArrayList<>();
        if (!api.list(Query.all(ROLE_BINDING).in(question.namespace()), bindings::add)
                        .ok()
                || bindings.isEmpty()) {
            return true;
        }
        Stream<String> accounts = question.account().isEmpty()
                ? boundAccounts(bindings, question.namespace())
                : Stream.of(question.account());
        return accounts.anyMatch(account -> mayAct(question, account));
    }

    private static Stream<String> boundAccounts(List<JsonNode> bindings, String namespace) {
        return bindings.stream()
                .flatMap(binding -> binding.path("subjects").valueStream())
                .filter(subject -> subject.path("kind").asText().equals("ServiceAccount")
                        && subject.path("namespace").asText(namespace).equals(namespace))
                .map(subject -> subject.path("name").asText())
                .distinct()
                .limit(MOST_ACCOUNTS);
    }

    private boolean mayAct(Question question, String account) {
        ObjectNode review =
                Json.object().put("apiVersion", Kind.ACCESS_REVIEW.apiVersion()).put("kind", Kind.ACCESS_REVIEW.kind());
        ObjectNode spec =
                review.putObject("spec").put("user", "system:serviceaccount:" + question.namespace() + ":" + account);
        spec.putArray("groups").add("system:serviceaccounts").add("system:serviceaccounts:" + question.namespace());
        ObjectNode right = spec.putObject("resourceAttributes");
        switch (question.program()) {
            case CLUSTER_AUTOSCALER -> right.put("verb", "update").put("resource", "nodes");
            case KARPENTER -> right.put("verb", "patch").put("resource", "nodes");
            case RECOMMENDER, UPDATER, ADMISSION_CONTROLLER ->
                right.put("verb", "list").put("group", "autoscaling.k8s.io").put("resource", Kind.VPA.plural());
            case INTELLIGENT_HPA ->
                right.put("verb", "create").put("group", "autoscaling").put("resource", Kind.HPA.plural());
            case NANNY -> right.put("verb", "patch").put("group", "apps").put("resource", "deployments");
        }
        Reply reply = api.review(Kind.ACCESS_REVIEW, review);
        return !reply.ok() || reply.body().at("/status/allowed").asBoolean();
    }
}
