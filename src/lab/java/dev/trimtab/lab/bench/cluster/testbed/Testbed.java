package dev.trimtab.lab.bench.cluster.testbed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.Key;
import dev.trimtab.lab.sandbox.cloud.ClusterApiKinds;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.plane.ControlPlane;
import dev.trimtab.lab.sandbox.plane.Kube;
import dev.trimtab.lab.sandbox.plane.PlaneAuthorities;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.platform.cluster.Kind;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** An API server that serves Trimtab's CRDs, Cluster API's and {@code metrics.k8s.io}, and has no controllers. */
public interface Testbed extends AutoCloseable {
    /** A version that every contender knows. */
    ClusterApiKinds CLUSTER_API = new ClusterApiKinds("v1beta1");

    Workspace workspace();

    /** The benchmark's own access. Its requests are not logged. */
    Kube kube();

    /** For the program that is measured. */
    Path kubeconfig();

    PlaneAuthorities trust();

    /** Stores an object with its status, and returns its UID. Many threads may call it. */
    String create(Kind kind, ObjectNode object);

    /** Binds a pod to a node, as the scheduler would. */
    void bind(Key pod, String node);

    /** What this account has asked since then, in the order of the answers. */
    List<Request> requests(Account account, Instant since);

    /** Ends every watch in such a way that its client must list again. */
    void expireWatches();

    /** Where Kubernetes' own HPA controller can be started; empty if the server is not the real one. */
    Optional<ControlPlane> plane();

    @Override
    void close();
}
