package dev.trimtab.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import dev.trimtab.lab.sandbox.ControllerProcess;
import dev.trimtab.lab.sandbox.TrimtabProgram;
import dev.trimtab.lab.sandbox.cloud.VirtualMachines;
import dev.trimtab.lab.sandbox.cloud.XelonCloud;
import dev.trimtab.lab.sandbox.plane.Account;
import dev.trimtab.lab.sandbox.process.Workspace;
import dev.trimtab.testing.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A debugger on loopback kills and freezes threads of the running program. {@code -DeveryWatch=true} kills every watch's in turn. */
class CoreThreadsIT {
    private static final List<String> CORE = List.of("election", "watch-pods", "pipeline-timer", "policy-", "xelon-");

    @AutoClose
    static TestCluster cluster;

    static XelonCloud cloud;

    private ControllerProcess controller;
    private VirtualMachine debugged;

    @BeforeAll
    static void start() {
        cluster = TestCluster.start();
        VirtualMachines fleet = new VirtualMachines(
                "xelon",
                Duration.ZERO,
                cluster.sandbox().machines()::add,
                cluster.sandbox().machines()::remove);
        cluster.sandbox().onClose(fleet::close);
        cloud = new XelonCloud(cluster.sandbox().vertx(), fleet.addPool("pool", 1, "2", "4Gi"));
    }

    @AfterEach
    void stop() {
        controller.kill();
    }

    @Test
    void anErrorOnAnyCoreThreadEndsTheProcessWithinAMinute() throws Exception {
        lead();
        Set<String> victims = new LinkedHashSet<>(CORE);
        debugged.allThreads().stream()
                .map(ThreadReference::name)
                .filter(name -> Boolean.getBoolean("everyWatch") && name.startsWith("watch-"))
                .forEach(victims::add);
        for (String victim : victims) {
            if (!controller.process().alive()) {
                lead();
            }
            cluster.await(victim + " runs", () -> thread(victim));
            // The JVM keeps a few of these ready, and a debugger cannot make an object without a breakpoint.
            thread(victim)
                    .stop(debugged.classesByName(OutOfMemoryError.class.getName())
                            .getFirst()
                            .instances(1)
                            .getFirst());

            cluster.await(
                    "the end after " + victim,
                    Duration.ofMinutes(1),
                    () -> assertThat(controller.process().alive()).isFalse());
            // The debugger's agent may abort the JVM as it halts, which changes the status.
            assertThat(controller.process().awaitExit(Duration.ZERO)).isNotZero();
            assertThat(controller.log()).contains("Exiting after an error on thread " + victim);
        }
    }

    @Test
    void aFrozenCoreThreadFailsLivenessAndIsNamed() throws Exception {
        lead();
        assertThat(controller.get("/q/health/live").status()).isEqualTo(200);

        Stream.of("election", "watch-pods", "pipeline-timer").map(this::thread).forEach(ThreadReference::suspend);

        cluster.await(
                "liveness fails",
                Duration.ofMinutes(1),
                () -> assertThat(controller.get("/q/health/live"))
                        .returns(503, ControllerProcess.Page::status)
                        .extracting(ControllerProcess.Page::body)
                        .asString()
                        .contains("thread election", "thread watch-pods", "the pipelines' timer"));
    }

    private void lead() throws IOException, IllegalConnectorArgumentsException {
        cluster.delete("Lease", "kube-system/trimtab");
        Workspace workspace = cluster.sandbox().workspace();
        int port = workspace.freePort();
        List<String> program = new ArrayList<>(TrimtabProgram.onJvm());
        program.add(1, "-XX:ErrorFile=" + workspace.directory().resolve("crash.log"));
        program.add(1, "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:" + port);
        controller = new ControllerProcess(
                        workspace,
                        program,
                        cluster.sandbox().plane().kubeconfig(Account.TRIMTAB),
                        List.of(
                                "--cloud-provider=xelon",
                                "--nodes=1:3:pool",
                                "--leader-elect-lease-duration=5m",
                                "--leader-elect-renew-deadline=4m"),
                        cloud.environment())
                .awaitReady();
        AttachingConnector socket = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(connector -> connector.transport().name().equals("dt_socket"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = socket.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(Integer.toString(port));
        debugged = socket.attach(arguments);
        cluster.await("its threads run", () -> CORE.forEach(this::thread));
    }

    private ThreadReference thread(String prefix) {
        return debugged.allThreads().stream()
                .filter(thread -> thread.name().startsWith(prefix))
                .findFirst()
                .orElseThrow();
    }
}
