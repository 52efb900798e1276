package dev.trimtab.lab.sandbox.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A program that a {@link Workspace} has started. */
public final class ChildProcess {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final String name;
    private final Process process;
    private final Path log;

    ChildProcess(String name, Process process, Path log) {
        this.name = name;
        this.process = process;
        this.log = log;
    }

    public long pid() {
        return process.pid();
    }

    public boolean alive() {
        return process.isAlive();
    }

    /** Throws {@link Failure}, with the program's last words, if it has ended. */
    public void requireAlive() {
        if (!alive()) {
            throw new Failure(name + " ended with status " + process.exitValue() + ": " + tail(5));
        }
    }

    public Path logFile() {
        return log;
    }

    /** Standard output and standard error so far. */
    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException _) {
            return "(the log has been removed)";
        }
    }

    public String tail(int count) {
        List<String> lines = log().lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - count), lines.size()));
    }

    /** Waits for the program to end by itself, and returns its exit status. */
    public int awaitExit(Duration limit) {
        if (!awaitEnd(process, limit)) {
            throw new Failure(name + " is still running after " + Durations.format(limit) + ": " + tail(5));
        }
        return process.exitValue();
    }

    /** Sends SIGTERM, and returns the exit status. */
    public int stop() {
        process.destroy();
        return awaitExit(PATIENCE);
    }

    /** Sends SIGKILL, and waits for the end. */
    public void kill() {
        kill(process);
    }

    static void kill(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        awaitEnd(process, PATIENCE);
    }

    static boolean awaitEnd(Process process, Duration limit) {
        try {
            return process.waitFor(limit);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return !process.isAlive();
        }
    }
}
