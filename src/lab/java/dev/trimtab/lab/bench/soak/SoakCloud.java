package dev.trimtab.lab.bench.soak;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.trimtab.core.cost.PriceList;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.cloud.VirtualMachines;
import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import dev.trimtab.platform.cluster.decode.Pods;
import dev.trimtab.scaler.nodes.provider.PoolBounds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A cheap pool and a dear one behind Xelon's stand-in, which notes what was running on each machine that it is told to delete. */
final class SoakCloud {
    static final PoolBounds CHEAP = new PoolBounds(2, 4, "cheap");
    private static final PoolBounds DEAR = new PoolBounds(1, 2, "dear");
    private static final List<PoolBounds> POOLS = List.of(CHEAP, DEAR);
    static final int MIN = CHEAP.min() + DEAR.min();

    /** Each pool starts with one more than its minimum, so that a dear node can give way to a cheap one. */
    private static final int AT_FIRST = MIN + POOLS.size();

    private final Sandbox sandbox;
    private final VirtualMachines fleet;
    private final XelonCloud api;
    private final AtomicInteger registered = new AtomicInteger();
    private final AtomicInteger removed = new AtomicInteger();
    private final List<String> killedPods = new CopyOnWriteArrayList<>();
    private final Map<PoolBounds, IntSummaryStatistics> sizes = Maps.toMap(POOLS, _ -> new IntSummaryStatistics());

    SoakCloud(Sandbox sandbox) {
        this.sandbox = sandbox;
        fleet = new VirtualMachines("xelon", Duration.ofSeconds(3), this::register, this::deregister);
        sandbox.onClose(fleet::close);
        POOLS.forEach(pool -> fleet.addPool(pool.id(), pool.min() + 1, "3", "8Gi"));
        api = new XelonCloud(sandbox.vertx(), fleet);
    }

    XelonCloud api() {
        return api;
    }

    /** What the controller must be told of this cloud. */
    List<String> flags() {
        Path prices = sandbox.workspace().write("prices.csv", "type,usd_per_hour\ncheap,0.1\ndear,0.3\n");
        return Stream.concat(
                        Stream.of("--cloud-provider=xelon", "--node-prices=" + prices),
                        POOLS.stream().map(pool -> "--nodes=" + pool.min() + ":" + pool.max() + ":" + pool.id()))
                .toList();
    }

    int size() {
        return POOLS.stream().mapToInt(pool -> fleet.size(pool.id())).sum();
    }

    /** Whether a machine is on its way in or out. */
    boolean changing() {
        return POOLS.stream()
                .flatMap(pool -> fleet.vms(pool.id()).stream())
                .anyMatch(vm -> vm.phase() != VirtualMachines.Phase.RUNNING);
    }

    void noteSize() {
        synchronized (sizes) {
            sizes.forEach((pool, seen) -> seen.accept(fleet.size(pool.id())));
        }
    }

    Evidence.Pool evidence() {
        synchronized (sizes) {
            return new Evidence.Pool(
                    sizes.entrySet().stream()
                            .map(seen -> new Evidence.Sizes(
                                    seen.getKey(),
                                    seen.getValue().getMin(),
                                    seen.getValue().getMax()))
                            .toList(),
                    registered.get() - AT_FIRST,
                    removed.get(),
                    List.copyOf(killedPods));
        }
    }

    private void register(SandboxMachine machine) {
        Patience.insist(() -> {
            if (sandbox.kube().get("Node", machine.name()).isMissingNode()) {
                sandbox.machines()
                        .add(machine.withLabels(Map.of(
                                PriceList.INSTANCE_TYPE,
                                requireNonNull(machine.labels().get("pool")))));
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
