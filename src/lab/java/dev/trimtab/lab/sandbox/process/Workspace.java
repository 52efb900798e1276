package dev.trimtab.lab.sandbox.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trimtab.core.model.Failure;
import java.io.IOException;
import java.io.Writer;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A temporary directory, loopback ports and child processes, all of which end together.
 *
 * <p>A shell holds the list of children and cleans up when its input ends. The kernel ends that input however this
 * process dies, so even {@code kill -9} leaves nothing behind.
 */
public final class Workspace implements AutoCloseable {
    private static final String WATCHDOG = """
            trap '' INT TERM HUP QUIT
            children=
            while read -r line; do children=$line; done
            [ -z "$children" ] || { kill -9 $children; sleep 1; }
            rm -rf "$1"
            """;

    /** Below the range from which the kernel picks ports for outgoing connections. */
    private static final int FIRST_PORT = 20_000;

    private static final int LAST_PORT = 32_000;
    private static final Pattern FOREIGN_SETTING =
            Pattern.compile("(?i)(https?|all)_proxy|KUBECONFIG|KUBERNETES_.*|ETCD_.*|TRIMTAB_.*");

    private final Path directory;
    private final Process watchdog;
    private final Writer toWatchdog;
    private final Thread onSignal = new Thread(this::close, "sandbox-clean-up");
    private final Set<Process> children = new HashSet<>();
    private final List<DatagramSocket> reservations = new ArrayList<>();
    private int started;
    private boolean closed;

    public Workspace() {
        try {
            directory = Files.createTempDirectory("trimtab-sandbox-");
            watchdog = new ProcessBuilder("/bin/sh", "-c", WATCHDOG, "trimtab-watchdog", directory.toString())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new Failure("cannot set up the sandbox's temporary directory: " + e.getMessage(), e);
        }
        toWatchdog = watchdog.outputWriter(UTF_8);
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    /** Whether a signal, or an exit, is taking every workspace down. */
    public static boolean processIsEnding() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException _) {
            return true;
        }
    }

    /** Only its owner can enter it. */
    public Path directory() {
        return directory;
    }

    public Path write(String name, String content) {
        try {
            return Files.writeString(directory.resolve(name), content);
        } catch (IOException e) {
            throw new Failure("cannot write " + directory.resolve(name) + ": " + e.getMessage(), e);
        }
    }

    /** A free TCP port. The UDP port of that number is held meanwhile, which keeps other sandboxes off it. */
    public synchronized int freePort() {
        for (int attempt = 0; attempt < 200; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST_PORT, LAST_PORT);
            if (reserve(port)) {
                return port;
            }
        }
        throw new Failure("found no free loopback port between " + FIRST_PORT + " and " + LAST_PORT);
    }

    /** Starts a program, with its output in a log. It inherits no setting that points at a proxy or a cluster. */
    public synchronized ChildProcess start(String name, List<String> command, Map<String, String> environment) {
        if (closed) {
            throw new Failure("cannot start " + name + ": the sandbox has stopped");
        }
        Path log = directory.resolve(name + "-" + ++started + ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(FOREIGN_SETTING.asMatchPredicate());
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            children.add(process);
            tellWatchdog();
            var _ = process.onExit().thenAccept(this::ended);
            process.getOutputStream().close();
            return new ChildProcess(name, process, log);
        } catch (IOException e) {
            throw new Failure("cannot start " + name + ": " + e.getMessage(), e);
        }
    }

    public synchronized boolean closed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        children.forEach(ChildProcess::kill);
        children.clear();
        reservations.forEach(DatagramSocket::close);
        try {
            tellWatchdog();
            toWatchdog.close();
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IOException | IllegalStateException _) {
            // The watchdog has gone, or this is the hook.
        }
        ChildProcess.awaitEnd(watchdog, Duration.ofSeconds(30));
    }

    private boolean reserve(int port) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try {
            reservations.add(new DatagramSocket(port, loopback));
            new ServerSocket(port, 1, loopback).close();
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    /** The kernel may give a dead child's number to a stranger. */
    private synchronized void ended(Process process) {
        if (children.remove(process)) {
            try {
                tellWatchdog();
            } catch (IOException _) {
                // A watchdog that has gone kills nothing.
            }
        }
    }

    private void tellWatchdog() throws IOException {
        toWatchdog.write(
                children.stream().map(child -> Long.toString(child.pid())).collect(Collectors.joining(" ", "", "\n")));
        toWatchdog.flush();
    }
}
