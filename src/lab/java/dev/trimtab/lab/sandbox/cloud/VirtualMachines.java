package dev.trimtab.lab.sandbox.cloud;

import static java.util.Objects.requireNonNull;

import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.lab.sandbox.Sandbox;
import dev.trimtab.lab.sandbox.kubelet.SandboxMachine;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jboss.logging.Logger;

/** Pools of simulated virtual machines, which take a while to become Nodes and to go. */
public final class VirtualMachines implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(VirtualMachines.class);

    public enum Phase {
        BOOTING,
        RUNNING,
        STOPPING
    }

    /** The name is also its Node's. The number is unique in the fleet. */
    public record Vm(String pool, int number, Phase phase) {
        public String name() {
            return pool + "-" + number;
        }

        /** The end of its provider id. */
        public String localId() {
            return "vm-" + name();
        }
    }

    private final String scheme;
    private final Duration delay;
    private final Consumer<SandboxMachine> register;
    private final Consumer<String> deregister;
    private final Map<String, Resources> shapes = new LinkedHashMap<>();
    private final Map<Integer, Vm> vms = new TreeMap<>();
    private final ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("fleet").factory(), new ThreadPoolExecutor.DiscardPolicy());
    private int made;

    /**
     * Makes a fleet with no pools.
     *
     * @param scheme that of its provider ids
     * @param delay how long a machine takes to boot, and to stop
     * @param deregister takes a Node's name
     */
    public VirtualMachines(
            String scheme, Duration delay, Consumer<SandboxMachine> register, Consumer<String> deregister) {
        this.scheme = scheme;
        this.delay = delay;
        this.register = register;
        this.deregister = deregister;
    }

    /** Its machines become Nodes of the sandbox, and it stops with it. */
    public static VirtualMachines in(Sandbox sandbox, String scheme, Duration delay) {
        VirtualMachines fleet = new VirtualMachines(scheme, delay, sandbox.machines()::add, sandbox.machines()::remove);
        sandbox.onClose(fleet::close);
        return fleet;
    }

    /** The first machines are Nodes at once. All carry the label {@code pool=ID}. */
    public synchronized VirtualMachines addPool(String id, int size, String cpu, String memory) {
        shapes.put(id, Resources.of(Quantity.parse(cpu), Quantity.parse(memory)));
        IntStream.range(0, size).forEach(_ -> boot(create(id)));
        return this;
    }

    public synchronized List<String> pools() {
        return List.copyOf(shapes.keySet());
    }

    /** Oldest first. */
    public synchronized List<Vm> vms(String pool) {
        return vms.values().stream().filter(vm -> vm.pool.equals(pool)).toList();
    }

    /** How many of a pool's machines are not stopping. */
    public int size(String pool) {
        return (int) vms(pool).stream().filter(vm -> vm.phase != Phase.STOPPING).count();
    }

    public synchronized void order(String pool) {
        Vm vm = create(pool);
        later(() -> boot(vm));
    }

    public synchronized void delete(Vm vm) {
        vms.replace(vm.number, new Vm(vm.pool, vm.number, Phase.STOPPING));
        later(() -> {
            deregister.accept(vm.name());
            forget(vm);
        });
    }

    /** The Node that a machine registers, or would. */
    public synchronized SandboxMachine node(Vm vm) {
        return SandboxMachine.named(vm.name())
                .withProviderId(scheme + "://" + vm.localId())
                .withLabels(Map.of("pool", vm.pool))
                .withCapacity(requireNonNull(shapes.get(vm.pool)));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private Vm create(String pool) {
        Vm vm = new Vm(pool, ++made, Phase.BOOTING);
        vms.put(vm.number, vm);
        return vm;
    }

    private synchronized void boot(Vm vm) {
        if (vms.replace(vm.number, vm, new Vm(vm.pool, vm.number, Phase.RUNNING))) {
            register.accept(node(vm));
        }
    }

    private synchronized void forget(Vm vm) {
        vms.remove(vm.number);
    }

    private void later(Runnable step) {
        var _ = timer.schedule(
                () -> {
                    try {
                        step.run();
                    } catch (Failure e) {
                        LOG.warnf("A simulated machine is stuck: %s", e.getMessage());
                    }
                },
                delay.toMillis(),
                TimeUnit.MILLISECONDS);
    }
}
