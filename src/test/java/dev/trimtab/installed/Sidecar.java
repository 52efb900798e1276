package dev.trimtab.installed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.platform.cluster.decode.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** The nanny as metrics-server's chart runs it, with its flags, account, limits and read-only root. Only the image differs. */
record Sidecar(Outside cluster) {
    private static final String ROLE = Outside.NAMESPACE + "-nanny";

    void install() {
        cluster.apply("""
                {apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %1$s, name: addon}}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %3$s}, rules: [{nonResourceURLs: [/metrics], verbs: [get]}, {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %3$s}, roleRef: {kind: ClusterRole, name: %3$s}, subjects: [{kind: ServiceAccount, namespace: %1$s, name: addon}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {namespace: %1$s, name: addon}, rules: [{apiGroups: [apps], resources: [deployments], resourceNames: [addon], verbs: [get, patch]}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: %1$s, name: addon}, roleRef: {kind: Role, name: addon}, subjects: [{kind: ServiceAccount, namespace: %1$s, name: addon}]}
                ---
                apiVersion: v1
                kind: ConfigMap
                metadata: {namespace: %1$s, name: addon}
                data: {NannyConfiguration: "{apiVersion: nannyconfig/v1alpha1, baseCPU: 0m, cpuPerNode: 1m, baseMemory: 0Mi, memoryPerNode: 2Mi}"}
                ---
                apiVersion: apps/v1
                kind: Deployment
                metadata: {namespace: %1$s, name: addon}
                spec:
                  selector: {matchLabels: {app: addon}}
                  template:
                    metadata: {labels: {app: addon}}
                    spec:
                      serviceAccountName: addon
                      terminationGracePeriodSeconds: 1
                      volumes: [{name: config, configMap: {name: addon}}]
                      containers:
                        - {name: main, image: "%2$s", imagePullPolicy: IfNotPresent, command: [sleep, "86400"]}
                        - name: nanny
                          image: "%2$s"
                          imagePullPolicy: IfNotPresent
                          command: [/pod_nanny, --config-dir=/etc/config, --deployment=addon, --container=main, --threshold=5,
                            --poll-period=60000, --estimator=exponential, --minClusterSize=100, --use-metrics=true]
                          env: [{name: MY_POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]
                          volumeMounts: [{name: config, mountPath: /etc/config}]
                          resources: {requests: {cpu: 40m, memory: 25Mi}, limits: {cpu: 40m, memory: 25Mi}}
                          securityContext: {readOnlyRootFilesystem: true, runAsNonRoot: true, runAsUser: 1000,
                            allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
                """.formatted(Outside.NAMESPACE, Outside.IMAGE, ROLE));
    }

    void assertSizesAndLasts(Duration span) {
        cluster.await(
                "the nanny has sized its add-on",
                () -> assertThat(cluster.podsOf("addon")).singleElement().satisfies(pod -> {
                    assertThat(pod.at("/spec/containers/0/resources/limits/memory")
                                    .asText())
                            .isEqualTo("200Mi");
                    assertThat(Kube.holds(pod, "Ready")).isTrue();
                }));
        Instant end = Fields.time(status().at("/state/running/startedAt")).plus(span);
        Uninterruptibles.sleepUninterruptibly(Duration.between(Instant.now(), end));

        assertThat(status().path("restartCount").asInt())
                .as(status().toString())
                .isZero();
        assertThat(cluster.kubectl
                        .run("logs", "-n", Outside.NAMESPACE, "deploy/addon", "-c", "nanny")
                        .success())
                .contains("by the rules of addon-resizer 1.8")
                .doesNotContain("WARN", "ERROR", "OutOfMemory");
        System.out.print(cluster.kubectl
                .run("top", "pod", "-n", Outside.NAMESPACE, "-l", "app=addon", "--containers")
                .out());
    }

    void remove() {
        Stream.of("ClusterRole", "ClusterRoleBinding").forEach(kind -> cluster.delete(kind, ROLE));
    }

    private JsonNode status() {
        return cluster.podsOf("addon").getFirst().at("/status/containerStatuses/1");
    }
}
