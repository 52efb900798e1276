package dev.trimtab.lab.bench.soak;

import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.cloud.VirtualMachines;
import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.platform.cluster.decode.Pods;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** One pool behind Xelon's stand-in, which notes what was running on each machine that it is told to delete. */
final class SoakCloud {
    static final String POOL = "workers";
    static final int MIN = 3;
    static final int MAX = 6;

    private final Sandbox sandbox;
    private final VirtualMachines fleet;
    private final XelonCloud api;
    private final AtomicInteger registered = new AtomicInteger();
    private final AtomicInteger removed = new AtomicInteger();
    private final List<String> killedPods = new CopyOnWriteArrayList<>();
    private final IntSummaryStatistics sizes = new IntSummaryStatistics();

    SoakCloud(Sandbox sandbox) {
        this.sandbox = sandbox;
        fleet = new VirtualMachines("xelon", Duration.ofSeconds(3), this::register, this::deregister);
        sandbox.onClose(fleet::close);
        fleet.addPool(POOL, MIN, "3", "8Gi");
        api = new XelonCloud(sandbox.vertx(), fleet);
    }

    XelonCloud api() {
        return api;
    }

    int size() {
        return fleet.size(POOL);
    }

    /** Whether a machine is on its way in or out. */
    boolean changing() {
        return fleet.vms(POOL).stream().anyMatch(vm -> vm.phase() != VirtualMachines.Phase.RUNNING);
    }

    void noteSize() {
        int size = size();
        synchronized (sizes) {
            sizes.accept(size);
        }
    }

    Evidence.Pool evidence() {
        synchronized (sizes) {
            return new Evidence.Pool(
                    sizes.getMin(), sizes.getMax(), registered.get() - MIN, removed.get(), List.copyOf(killedPods));
        }
    }

    private void register(SandboxMachine machine) {
        Patience.insist(() -> {
            if (sandbox.kube().get("Node", machine.name()).isMissingNode()) {
                sandbox.machines().add(machine);
            }
        });
        registered.incrementAndGet();
    }

    private void deregister(String node) {
        Patience.insist(() -> {
            sandbox.kube().list("Pod", "").stream()
                    .map(Pods::read)
                    .filter(pod -> pod.nodeName().equals(node) && !pod.terminating())
                    .forEach(pod -> killedPods.add(pod.key() + " on " + node));
            sandbox.machines().remove(node);
        });
        removed.incrementAndGet();
    }
}
