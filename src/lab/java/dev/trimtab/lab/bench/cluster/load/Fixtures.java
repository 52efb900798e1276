package dev.trimtab.lab.bench.cluster.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import com.google.common.net.InetAddresses;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The objects of the benchmark's cluster, with what the API server and kubelets add to real ones. */
public final class Fixtures {
    public static final String NAMESPACE = "default";
    public static final String CONTAINER = "app";
    public static final int PODS_A_WORKLOAD = 30;
    public static final int REQUESTED_MILLICORES = 100;

    private static final String HASH = "7d9f8c6b5";

    private static final JsonNode CONTAINER_SPEC = yaml("""
            name: app
            image: registry.example/shop/app:1.4.2
            imagePullPolicy: IfNotPresent
            ports: [{name: http, containerPort: 8080, protocol: TCP}]
            resources: {requests: {cpu: %sm, memory: 128Mi}, limits: {memory: 256Mi}}
            volumeMounts: [{name: config, mountPath: /etc/app, readOnly: true}]
            readinessProbe:
              httpGet: {path: /healthz, port: http, scheme: HTTP}
              timeoutSeconds: 1
              periodSeconds: 10
              successThreshold: 1
              failureThreshold: 3
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
            """.formatted(REQUESTED_MILLICORES));

    private static final JsonNode POD_SPEC = yaml("""
            volumes: [{name: config, configMap: {name: settings, defaultMode: 420}}]
            restartPolicy: Always
            terminationGracePeriodSeconds: 30
            dnsPolicy: ClusterFirst
            serviceAccountName: default
            schedulerName: default-scheduler
            """);

    private static final JsonNode TOLERATIONS = Json.array().addAll(Json.documents("""
            - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
            - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
            """));

    private static final JsonNode TOKEN = yaml("""
            defaultMode: 420
            sources:
            - serviceAccountToken: {expirationSeconds: 3607, path: token}
            - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
            - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
            """);

    private Fixtures() {}

    public static Key key(String name) {
        return new Key(NAMESPACE, name);
    }

    static Key podKey(Key workload, int serial) {
        return new Key(
                workload.namespace(),
                replicaSetKey(workload).name() + "-" + Integer.toString(36 * 36 * 36 * 36 + serial, 36));
    }

    private static Key replicaSetKey(Key workload) {
        return new Key(workload.namespace(), workload.name() + "-" + HASH);
    }

    static ObjectNode labels(String workload) {
        return Json.object().put("app", workload).put("pod-template-hash", HASH);
    }

    static ObjectNode deployment(Key key) {
        return workload(WorkloadKind.DEPLOYMENT, key, key.name(), Json.object().put("app", key.name()));
    }

    static ObjectNode replicaSet(Key workload, String deploymentUid) {
        return ownedBy(
                workload(WorkloadKind.REPLICA_SET, replicaSetKey(workload), workload.name(), labels(workload.name())),
                Kind.of(WorkloadKind.DEPLOYMENT).ref(workload, deploymentUid));
    }

    static ObjectNode vpa(Key workload) {
        ObjectNode vpa = Kind.VPA.blank(workload);
        vpa.withObject("/spec").set("targetRef", target(workload));
        vpa.withObject("/spec/updatePolicy").put("updateMode", "Initial");
        return vpa;
    }

    /** An HPA or a HorizontalScaler that is content at the usual usage, and never goes below the usual replicas. */
    public static ObjectNode replicaScaler(Kind kind, Key workload) {
        ObjectNode scaler = kind.blank(workload);
        ObjectNode spec =
                scaler.putObject("spec").put("minReplicas", PODS_A_WORKLOAD).put("maxReplicas", 2 * PODS_A_WORKLOAD);
        spec.set("scaleTargetRef", target(workload));
        spec.putArray("metrics")
                .addObject()
                .put("type", "Resource")
                .putObject("resource")
                .put("name", "cpu")
                .putObject("target")
                .put("type", "Utilization")
                .put("averageUtilization", 100 * BenchUsage.USUAL_MILLICORES / REQUESTED_MILLICORES);
        return scaler;
    }

    /** As its ReplicaSet creates it. */
    public static ObjectNode pod(Key workload, String replicaSetUid, int serial) {
        Key key = podKey(workload, serial);
        String name = key.name();
        ObjectNode pod = ownedBy(
                Kind.POD.blank(key), Kind.of(WorkloadKind.REPLICA_SET).ref(replicaSetKey(workload), replicaSetUid));
        pod.withObject("/metadata")
                .put("generateName", replicaSetKey(workload).name() + "-")
                .set("labels", labels(workload.name()));
        ObjectNode spec = spec(workload.name());
        pod.set("spec", spec);
        spec.set("tolerations", TOLERATIONS);
        String token = "kube-api-access-" + name.substring(name.lastIndexOf('-') + 1);
        spec.withArray("/volumes").addObject().put("name", token).set("projected", TOKEN);
        spec.withArray("/containers/0/volumeMounts")
                .addObject()
                .put("name", token)
                .put("readOnly", true)
                .put("mountPath", "/var/run/secrets/kubernetes.io/serviceaccount");
        return pod;
    }

    /** A pod that no node of the cluster has room for, and a new node has. */
    public static ObjectNode largePod(Key workload, String replicaSetUid, int serial, String cpu) {
        ObjectNode pod = pod(workload, replicaSetUid, serial);
        pod.withObject("/spec/containers/0/resources/requests").put("cpu", cpu);
        return pod;
    }

    static ObjectNode unschedulable() {
        ObjectNode status = Json.object().put("phase", "Pending");
        status.putArray("conditions")
                .add(condition("PodScheduled", false, Instant.now())
                        .put("reason", "Unschedulable")
                        .put("message", "0 nodes are available: Insufficient cpu."));
        return status;
    }

    static ObjectNode running(int serial, Instant since) {
        String time = since.truncatedTo(ChronoUnit.SECONDS).toString();
        String address =
                InetAddresses.fromInteger((127 << 24) + (1 << 22) + serial).getHostAddress();
        ObjectNode status = Json.object()
                .put("phase", "Running")
                .put("startTime", time)
                .put("podIP", address)
                .put("hostIP", "127.0.0.1");
        status.putArray("podIPs").addObject().put("ip", address);
        ArrayNode conditions = status.putArray("conditions");
        Stream.of("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
                .forEach(type -> conditions.add(condition(type, true, since)));
        ObjectNode container = status.putArray("containerStatuses")
                .addObject()
                .put("name", CONTAINER)
                .put("ready", true)
                .put("started", true)
                .put("restartCount", 0)
                .put("image", CONTAINER_SPEC.path("image").asText())
                .put(
                        "imageID",
                        "registry.example/shop/app@sha256:" + Hashing.sha256().hashInt(0))
                .put("containerID", "containerd://" + Hashing.sha256().hashInt(serial));
        container.putObject("state").putObject("running").put("startedAt", time);
        container.set("resources", CONTAINER_SPEC.path("resources"));
        return status;
    }

    static ObjectNode condition(String type, boolean holds, Instant since) {
        return Json.object()
                .put("type", type)
                .put("status", holds ? "True" : "False")
                .put("lastTransitionTime", since.truncatedTo(ChronoUnit.SECONDS).toString());
    }

    static ObjectNode ownedBy(ObjectNode object, Ref owner) {
        object.withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", owner.apiVersion())
                .put("kind", owner.kind())
                .put("name", owner.key().name())
                .put("uid", owner.uid())
                .put("controller", true)
                .put("blockOwnerDeletion", true);
        return object;
    }

    static JsonNode yaml(String text) {
        return Json.documents(text).getFirst();
    }

    private static ObjectNode workload(WorkloadKind kind, Key key, String workload, ObjectNode labels) {
        ObjectNode object = Kind.of(kind).blank(key);
        ObjectNode spec = object.putObject("spec").put("replicas", PODS_A_WORKLOAD);
        spec.putObject("selector").set("matchLabels", labels);
        spec.withObject("/template/metadata").set("labels", labels);
        spec.withObject("/template").set("spec", spec(workload));
        object.putObject("status")
                .put("replicas", PODS_A_WORKLOAD)
                .put("readyReplicas", PODS_A_WORKLOAD)
                .put("availableReplicas", PODS_A_WORKLOAD)
                .put("observedGeneration", 1);
        return object;
    }

    private static ObjectNode spec(String workload) {
        ObjectNode container = CONTAINER_SPEC.deepCopy();
        ArrayNode environment = container.putArray("env");
        IntStream.range(0, 10)
                .forEach(number -> environment
                        .addObject()
                        .put("name", "SETTING_" + number)
                        .put("value", "a value that " + workload + " reads at its start, number " + number));
        ObjectNode spec = POD_SPEC.deepCopy();
        spec.putArray("containers").add(container);
        return spec;
    }

    private static ObjectNode target(Key workload) {
        return Json.object()
                .put("apiVersion", "apps/v1")
                .put("kind", "Deployment")
                .put("name", workload.name());
    }
}
